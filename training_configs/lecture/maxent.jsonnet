// Curran and Clark 2003, feature sets I and II. Published: 84.89 F1.
local lecture = import '../lib/lecture.libsonnet';

lecture.maxent()
