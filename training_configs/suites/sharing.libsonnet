local masakhaner = import '../lib/masakhaner.libsonnet';

{
  title: "The paper's model on MasakhaNER, alone and with English",
  runs: masakhaner.row('paper_200', '200 + 100 dev, alone', masakhaner.paper(200))
        + masakhaner.row('paper_200_en', '200 + 100 dev, with English', masakhaner.paper(200, english=true))
        + masakhaner.row('paper_all', 'all sentences, alone', masakhaner.paper(null))
        + masakhaner.row('paper_all_en', 'all sentences, with English', masakhaner.paper(null, english=true)),
}
