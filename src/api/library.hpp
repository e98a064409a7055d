#pragma once

#include "api/kernel_cache.hpp"

namespace ndfit::api {

/// The engine as the library runs it, over any table of OpenCL functions.
struct Library {
  Library(const runtime::OpenCl& cl, const runtime::Settings& settings)
      : kernels(cl, store::Results(settings.store_folder)),
        launcher(cl),
        engine(settings, kernels, launcher) {}

  KernelCache kernels;
  runtime::Launcher launcher;
  runtime::Engine engine;
};

}  // namespace ndfit::api
