// What the routes answer, for the type checker. Offsets count code points.

type Mark = [start: number, end: number, type: string];
type Stretch = { start: number; end: number };
type SentenceStatus = "confirmed" | "skipped" | "open";
type FileKind = "documents" | "names" | "tagged";

interface Settings {
  language: string;
  types: string[];
  base: string;
  assist: boolean;
  learn_unasked: boolean;
  revision: number;
}

interface Status {
  project: string;
  identity: string;
  settings: Settings;
  bases: string[];
  largest_file: number;
  counts: { confirmed: number; held_out: number; skipped: number; open: number };
  learning: {
    state: "idle" | "training" | "reading";
    share: number;
    error: string | null;
    round: number | null;
    trained_on: number;
    unlearned: number;
    has_new_verdicts: boolean;
    ready: boolean;
    is_comparing: boolean;
  };
  careful: { state: CarefulState; share: number; error: string | null };
}

type CarefulState =
  | "unavailable"
  | "offered"
  | "needless"
  | "declined"
  | "downloading"
  | "waiting"
  | "better"
  | "no better";

interface CarefulCosts {
  bytes: number;
  learning: number;
  reading: number;
}

interface AddedFile {
  id: number;
  kind: FileKind;
  name: string;
  size: number;
}

interface Sentence {
  id: number;
  text: string;
  status: SentenceStatus;
  revision: number;
  marks: Mark[];
  suggestions: Mark[];
  unchecked_types: string[];
  carried: { earlier_text: string; untouched: Mark[]; touched: Mark[] } | null;
  held_out: boolean;
  read: boolean;
  document: string;
  before: string;
  after: string;
  previous: number | null;
  following: number | null;
}

interface Revisits {
  types: string[];
  sentences: number[];
}

interface Question {
  option: string;
  prompt: string;
  choices: { value: string; label: string; preview: string }[];
}

interface TypeUses {
  uses: Record<string, { marks: number; listed: number }>;
  latest_change: { id: number; old: string; new: string | null; merged: boolean } | null;
}

interface FoundSentences {
  total: number;
  sentences: Pick<Sentence, "id" | "text" | "status" | "marks">[];
}

interface Score {
  f1: number;
  low: number;
  high: number;
  names: number;
}

interface CurvePoint {
  sentences: number;
  all: Score;
  types: Record<string, Score>;
}

interface Mention extends Stretch {
  sentence: number;
  text: string;
  document?: string;
}

interface Contradiction {
  name: string;
  readings: { type: string | null; instead: string | null; count: number; examples: Mention[] }[];
}

interface Progress {
  advice: { verdict: string; headline: string; detail: string };
  curve: CurvePoint[];
  held_out: number;
  types: { type: string; examples: number; too_few: boolean; score: Score | null }[];
  contradictions: Contradiction[];
  contradiction_count: number;
  overlooked: { sentence: number; text: string }[];
}
