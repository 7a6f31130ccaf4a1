//! C and C++ includes. The build's include path is unknown, so the nearest match stands in for it.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Resolution, swift};
use crate::code::files::{Files, is_among, nearest};
use crate::lang::{Import, ImportKind};
use crate::path::RepoPath;

/// The headers and header folders of C, POSIX and the common systems, without `.h`.
const SYSTEM: &str = "\
    aio alloca arm_neon arpa asm assert bits byteswap complex conio cpuid crtdbg ctype cxxabi \
    direct dirent dlfcn elf emmintrin endian err errno execinfo fcntl features fenv float fnmatch \
    getopt glob grp iconv ifaddrs immintrin intrin inttypes io iso646 langinfo libgen limits linux \
    locale mach machine malloc math memory net netdb netinet paths poll process pthread pwd regex \
    sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool stdckdint \
    stddef stdint stdio stdlib stdnoreturn string strings sys sysexits syslog tchar termios tgmath \
    threads time uchar ucontext unistd utime wchar wctype windows winsock winsock2 ws2tcpip \
    x86intrin xmmintrin Availability TargetConditionals dispatch objc";

pub(super) fn resolve(files: &Files<'_>, from: &RepoPath, import: &Import) -> Resolution {
    let header = import.specifier.as_str();
    let is_quoted = import.kind == ImportKind::File;
    if is_quoted && let Some(beside) = files.at(from.directory(), header) {
        return Some(beside).into();
    }
    let first = header.split('/').next().unwrap_or(header);
    let library = first.rsplit_once('.').map_or(first, |(stem, _)| stem);
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| SYSTEM.split(' ').collect());
    let is_system = KNOWN.contains(library) || !header.contains(['.', '/']);
    let tail = header.trim_start_matches("./").trim_start_matches("../");
    let candidates = files.ending_with(tail).filter(|path| {
        // A project has its own `<errno.h>` only in an include folder, not in any `errno.h`.
        let root = path.as_str().strip_suffix(tail).unwrap_or_default();
        *path != from && (is_quoted || !is_system || root == "include/")
    });
    match nearest(from, candidates) {
        None if is_system || is_among(swift::PLATFORM, library) => Resolution::Builtin,
        None if !is_quoted => Resolution::Package(library.to_owned()),
        found => found.into(),
    }
}
