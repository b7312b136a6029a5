"""What is never tagged as prose, and what its owner can do instead."""

import mimetypes
import re
from functools import cache


def _advice(suffixes: str, advice: str) -> dict[str, str]:
    return {f".{name}": f"a .{name} file is not read; {advice}" for name in suffixes.split()}


_AS_TEXT = "export its text as .txt, or give --from text to tag it as it stands"
_BY_SUFFIX = {
    **_advice("doc rtf pages epub mobi mht mhtml wpd wps sxw", "save it as .docx or .txt"),
    **_advice("xls xlsb ods numbers", "save it as .xlsx or .csv"),
    **_advice("ppt pptx odp key djvu ps xps", "save it as .pdf"),
    **_advice("tex ltx", "make a PDF of it"),
    **_advice("msg mbox pst ost emlx", "save each message as .eml"),
    **_advice("ass ssa sbv ttml dfxp", "save it as .srt or .vtt"),
    **_advice("trs cha exb tbt", "import it into ELAN, and save it as .eaf"),
    **_advice("fwdata fwbackup", "export its texts from FLEx as FLExText"),
    **_advice("tar tgz 7z rar", "unpack it, and give the folder"),
    **_advice("sfm usfm bib ris ipynb svg", "export its text as .txt"),
    **_advice("adoc css ged ini js lyx org py sql toml ttl typ wiki yaml yml", _AS_TEXT),
}
_BY_OPENING = {
    r"\{\\rtf": "is RTF; save it as .docx or as plain text",
    r"(%[^\n]*\s+)*\\(documentclass|begin\{|(chapter|section)\*?\{)": "is LaTeX; make a PDF of it",
    r"(\\[a-z_]\w*( [^\n]*)?\s*\n\s*){3}": f"is Toolbox's; import it into ELAN, {_AS_TEXT}",
    r"@(UTF8|Begin)\s": "is a CHAT transcript; import it into ELAN, and save it as .eaf",
    r"\[Script Info\]": "is in SubStation's format; save it as .srt or .vtt",
    r"From \S+ +\w{3} \w{3} +\d+ [\d:]+": "is a mailbox; save each message as .eml",
    r"%!PS": "is PostScript; save it as .pdf",
    r"BEGIN:V(CARD|CALENDAR)": f"is a list of contacts or events; {_AS_TEXT}",
}
UNKNOWN_XML = (
    "is XML of a kind that is not read (<{}>); export it as text, TEI, ALTO, PAGE XML, ELAN or "
    "FLExText, or give --from html to tag all that stands between its tags"
)
UNKNOWN_IN_A_FOLDER = "is not a kind of document that is read; if it is text, name it .txt"
BINARY = "is not text, nor a kind of document that is read; export it as .txt, .docx or .pdf"


def refusal_of_suffix(suffix: str) -> str | None:
    media_type = _media_types().get(suffix, "")
    if suffix not in _BY_SUFFIX and media_type.startswith("image/"):
        return "is a picture; if it is a scan, run OCR on it first"
    if media_type.startswith(("audio/", "video/")):
        return "is a recording; transcribe it first"
    return _BY_SUFFIX.get(suffix)


def refusal_of_opening(opening: str) -> str | None:
    return next((fault for start, fault in _BY_OPENING.items() if re.match(start, opening)), None)


@cache
def _media_types() -> dict[str, str]:
    """Python's own table and not the machine's, so that all machines read a folder alike."""
    other, usual = mimetypes.MimeTypes().types_map
    return {**other, **usual, ".webp": "image/webp", ".m4a": "audio/mp4"}
