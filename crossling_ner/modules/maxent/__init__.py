"""The parts of Curran and Clark's maximum-entropy tagger."""
