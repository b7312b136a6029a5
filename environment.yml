# Training with PyTorch's CPU build, which is a third the size of PyPI's. From a clone:
#   conda env create -f environment.yml && conda activate crossling_ner
#   pip install --no-deps allennlp==2.10.1
name: crossling_ner
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - pytorch-cpu
  - torchvision=*=cpu*
  - pip
  - pip: [".[parquet]"]
