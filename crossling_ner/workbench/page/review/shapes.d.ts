// What the routes of the Results screen answer, for the type checker.

type Place = [file: string, row: number | null, start: number, end: number, text: string];

interface NameRow {
  entity: string;
  name: string;
  type: string;
  count: number;
  documents: number;
  confidence: number;
  status: "" | "checked" | "rejected";
  variants: string[];
}

interface InContext {
  before: string;
  text: string;
  after: string;
}

interface NameMention extends InContext {
  place: Place;
  document: string;
  sentence: number | null;
}

interface RegisterEntry {
  id: string;
  name: string;
  details: string[];
}

interface NameLink {
  column: string;
  id: string;
  entry: RegisterEntry | null;
  status: "" | "checked" | "doubtful" | "none" | "unknown id";
  candidates: RegisterEntry[];
}

interface AlikeName extends NameRow {
  reason: string;
  example: NameMention | null;
}

interface NameView extends NameRow {
  spellings: [text: string, count: number][];
  mentions: NameMention[];
  suggestions: AlikeName[];
  links: NameLink[];
}

interface Standing {
  checked: { rows: number; checked_rows: number; mentions: number; checked_mentions: number };
  last: { id: number; verdict: string; name: string; entity: string } | null;
}

interface FoundNames extends Standing {
  total: number;
  names: NameRow[];
}

interface ChangedNames extends Standing {
  changed: NameRow[];
  gone: string[];
  name: NameView | null;
  next?: NameView | null;
}

interface Verdict {
  verdict: string;
  type?: string;
  text?: string;
  found?: string;
  other?: string;
  column?: string;
  id?: string;
  spellings?: string[];
  places?: Place[];
}

interface Registers {
  own: { id: number; name: string; column: string; size: number }[];
  geonames: boolean;
}
