"""The offer to move a library from the earlier default search model to today's."""

from photoseeker.app.views import Upgrade
from photoseeker.library.library import Library
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP, clip_spec

EARLIER_DEFAULT = "siglip"


def upgrade_for(library: Library) -> Upgrade | None:
    """None once the user has chosen a model, which is also how the offer is declined."""
    if library.user.search_model or library.chosen_model() != EARLIER_DEFAULT:
        return None
    spec = clip_spec(DEFAULT_CLIP)
    download = "" if spec.is_installed else f"downloads {spec.size / 1e9:.1f} GB and "
    sentence = (
        "A newer search model also finds the small things in a photo. "
        f"Upgrading {download}looks at every photo again; you can keep asking meanwhile."
    )
    return Upgrade(sentence, DEFAULT_CLIP, EARLIER_DEFAULT)
