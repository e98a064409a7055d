#pragma once

namespace ndfit::adapter {

/// Opens the loader that this process would have got without the adapter, and returns its handle,
/// or null if there is none. It must be called while the adapter is being loaded, because the
/// answer depends on who asked for it.
void* open_hidden_loader();

}  // namespace ndfit::adapter
