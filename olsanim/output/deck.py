"""An empty PowerPoint deck of any shape. python-pptx starts from a 4:3 one that Keynote may refuse."""

from datetime import UTC, datetime

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE as LINK
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.util import Emu

# What the template says of itself, and of its author's printer.
_STALE_PARTS = (LINK.PRINTER_SETTINGS, LINK.THUMBNAIL, LINK.EXTENDED_PROPERTIES)


def new_deck(title: str, width: Emu, height: Emu) -> Presentation:
    deck = pptx.Presentation()
    _resize(deck, width, height)
    _list_the_notes_master(deck)
    for owner in (deck.part, deck.part.package):
        for key, link in list(owner._rels.items()):
            if link.reltype in _STALE_PARTS:
                owner.drop_rel(key)
    about = deck.core_properties
    about.title = title[:255]
    about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _resize(deck: Presentation, width: Emu, height: Emu) -> None:
    """The master and its layouts are resized too, so that a slide added by hand fits."""
    assert deck.slide_width and deck.slide_height
    across = width / deck.slide_width
    down = height / deck.slide_height
    scales = {"x": across, "cx": across, "y": down, "cy": down}
    for template in (deck.slide_master, *deck.slide_layouts):
        for place in template.element.xpath(".//a:xfrm/*"):
            for name, value in place.items():
                place.set(name, str(round(int(value) * scales[name])))
    deck.slide_width = width
    deck.slide_height = height
    del deck.element.sldSz.attrib["type"]


def _list_the_notes_master(deck: Presentation) -> None:
    """python-pptx makes the notes' master without listing it, which Keynote is reported to refuse."""
    link = deck.part.relate_to(deck.part.notes_master_part, LINK.NOTES_MASTER)
    masters = deck.element.makeelement(qn("p:notesMasterIdLst"))
    masters.append(masters.makeelement(qn("p:notesMasterId"), {qn("r:id"): link}))
    deck.element.sldMasterIdLst.addnext(masters)
