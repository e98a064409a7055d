// What the adapter, the audit library and `ndfit run` agree on.
#pragma once

namespace ndfit::adapter {

// These lie in one folder.
inline constexpr const char* kLayerFile = "libndfit_layer.so";
inline constexpr const char* kAdapterFile = "libndfit_adapter.so";
inline constexpr const char* kAuditFile = "libndfit_audit.so";

/// A folder beside them, in which each of a loader's two names is a link to the adapter.
inline constexpr const char* kLinksFolder = "as-loader";
inline constexpr const char* kLoaderName = "libOpenCL.so.1";
inline constexpr const char* kUnversionedLoaderName = "libOpenCL.so";

/// The adapter tries to open this name. The audit library, if there is one, puts in its place the
/// path of the loader that it has replaced.
inline constexpr const char* kReplacedLoader = "ndfit-own-loader";

}  // namespace ndfit::adapter
