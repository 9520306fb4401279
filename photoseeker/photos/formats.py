"""Which files are photos, and the limits on them."""

from photoseeker.errors import PhotoSeekerError

RAW_EXTENSIONS = frozenset(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf "
    ".raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
UNCOMPRESSED_EXTENSIONS = frozenset({".tif", ".tiff", ".bmp"})
PHOTO_EXTENSIONS = (
    frozenset(".jpg .jpeg .jpe .jfif .mpo .png .webp .gif .heic .heif .hif .avif".split())
    | UNCOMPRESSED_EXTENSIONS
    | RAW_EXTENSIONS
)
VIDEO_EXTENSIONS = frozenset(
    ".mov .mp4 .m4v .avi .mkv .mts .m2ts .3gp .mpg .mpeg .wmv .webm .mp".split()
)

# Above the 400 MP of pixel-shift cameras.
MAX_PIXELS = 500_000_000
MAX_SIDECAR_BYTES = 16 * 2**20


class UnreadablePhoto(PhotoSeekerError):
    """The message is the reason, without the file's name."""
