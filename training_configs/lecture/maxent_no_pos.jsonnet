// The maximum-entropy tagger without parts of speech, so that it can tag raw text.
local lecture = import '../lib/lecture.libsonnet';

lecture.maxent(pos=false)
