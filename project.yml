title: vivalex
description: >-
  Trains, exports, packages and evaluates spaCy components that expand acronyms, find species
  mentions, link them to NCBI Taxonomy and say what a note claims of each.
  docs/training.md explains the steps.

vars:
  gpu: -1
  backbone: cross-encoder/mmarco-mMiniLMv2-L12-H384-v1
  # For the workflow `large`.
  large_backbone: FacebookAI/xlm-roberta-large
  # false trains the acronym model without the SDU data, which is non-commercial.
  sdu: true
  # A folder with train/ and dev.spacy, as `vivalex convert` writes it.
  cases: corpus/livingner
  # A fastText .bin or .vec file, or the vectors that the step `vectors` trains.
  vectors: training/vectors.npz
  name: vivalex_sm
  version: 0.2.0
  package: es_${vars.name}-${vars.version}
  model: packages/${vars.package}/es_${vars.name}/${vars.package}
  # More arguments for `spacy train`, and for the list of names.
  species_options: --system.seed 0
  status_options: --system.seed 0
  acronym_options: --system.seed 0
  # Steps of tune-status.
  status_steps: 400
  name_options: --sample 30000

directories: [assets, corpus, training, packages, metrics]

# `spacy project assets` downloads these. The step `fetch` also checks them, and can use a mirror.
# spaCy rewrites a github.com address into one for a single file, so archives come from codeload.
assets:
  - dest: assets/livingner.zip
    description: LivingNER (CC BY 4.0)
    url: https://zenodo.org/records/7684093/files/livingner-bundle_training_valid_test_background_multilingual.zip
    sha256:
      - 07661ea90ea4c407c60b2dfce8f01b2e773a0cec590680d205cd5cced1d75bd4
      - 59ef607a0df3d04cd673e23cdc5a92758dbdc64ab9d2db596c830b9998b695d0
  - dest: assets/sdu22-ad.zip
    description: SDU@AAAI-22 acronym disambiguation (CC BY-NC-SA 4.0)
    url: https://codeload.github.com/amirveyseh/AAAI-22-SDU-shared-task-2-AD/zip/9f90ba2
    commit: 9f90ba2
    sha256: [c53e8338cff3e113aba08b3d655667b96a68d884708e783d46a1f4b2a1468019]
  - dest: assets/livingner-multilingual.zip
    description: The translated cases, for a LivingNER archive that lacks them (CC BY 4.0). Optional.
    extra: true
    sha256: [e028d4bfd62ad561a6779e4323132a2f90e6bcb71319785fbff485183ce1681b]
  - dest: assets/ab3p.zip
    description: Ab3P's gold standard as BioC XML (public domain). Optional, for evaluation.
    extra: true
    sha256: [cb0cd28812ae171b375bef34b83a52d7b76805284650772e4b9a137f5e965fc2]
  - dest: assets/barr2-train.zip
    description: BARR2's training cases (no licence stated). Optional, for evaluation.
    extra: true
    sha256: [0f98cb004f18e5068277d31a6b2f511a4e2c2e13b62eb8d0f311f18518114580]

workflows:
  all:
    - check-gpu
    - fetch
    - corpus
    - corpus-translations
    - corpus-wards
    - corpus-passages
    - corpus-acronyms
    - names
    - vectors
    - backbone-species
    - backbone-acronyms
    - train-species
    - train-status
    - train-acronyms
    - train-linker
    - train-categories
    - export
    - package
    - evaluate
  own:
    - corpus-wards
    - corpus-passages
    - names
    - backbone-species
    - train-species
    - train-linker
    - tune-status
    - export-own
    - package
  large:
    - check-gpu
    - fetch
    - corpus
    - corpus-translations
    - corpus-wards
    - corpus-passages
    - corpus-acronyms
    - names
    - vectors
    - train-large
    - train-linker
    - train-categories
    - assemble-large
  paper:
    - fetch
    - corpus
    - corpus-acronyms
    - vectors
    - train-paper-species
    - train-paper-acronyms
    - export-paper
    - evaluate-paper
  benchmark: [fetch, corpus, train-spacy-ner, measure]
  ablate: [fetch, corpus, corpus-acronyms, backbone-acronyms, compare-variants]

# In a list, keep a plain entry between two variables: interpolation would join them.
commands:
  - name: check-gpu
    help: Stop at once if the GPU that was asked for cannot train
    script:
      - python scripts/check_gpu.py --gpu ${vars.gpu}

  - name: fetch
    help: Get the corpora from a mirror folder or their official addresses
    script:
      - python scripts/fetch.py project.yml --sdu ${vars.sdu}
    outputs: [assets]

  - name: corpus
    help: Convert LivingNER to DocBins and unlabelled texts
    script:
      - >-
        python scripts/convert_livingner.py assets/livingner.zip corpus/livingner
        --status labels/status.tsv --status labels/status_more.tsv
    deps:
      - assets/livingner.zip
      - labels/status.tsv
      - labels/status_more.tsv
      - scripts/convert_livingner.py
    outputs: [corpus/livingner]

  - name: corpus-translations
    help: Label the English and French translations from their Spanish originals
    script:
      - >-
        python scripts/convert_translations.py corpus/livingner/train corpus/more/translated
        assets/livingner-multilingual.zip assets/livingner.zip
    deps: [assets, corpus/livingner/train, components/vivalex/lang, scripts/convert_translations.py]
    outputs: [corpus/more/translated]

  - name: corpus-wards
    help: Convert the invented ward lines
    script:
      - python scripts/convert_wards.py labels/wards corpus/more/wards
      - python scripts/convert_wards.py labels/status_lines corpus/status_lines
    deps: [labels/wards, labels/status_lines, scripts/convert_wards.py]
    outputs: [corpus/more/wards, corpus/status_lines]

  - name: corpus-passages
    help: Convert the labelled passages of the unlabelled cases
    script:
      - >-
        python scripts/convert_passages.py labels/passages.tsv corpus/livingner/unlabelled.jsonl
        corpus/passages.spacy
    outputs: [corpus/passages.spacy]
    no_skip: true

  - name: corpus-acronyms
    help: Make acronym examples from the SDU data and from the unlabelled cases
    script:
      - python scripts/convert_sdu.py assets/sdu22-ad.zip corpus/sdu --sdu ${vars.sdu}
      - >-
        python scripts/convert_clinical.py corpus/livingner/unlabelled.jsonl corpus/clinical
        --translations assets/livingner-multilingual.zip --translations assets/livingner.zip
    deps:
      - assets
      - corpus/livingner/unlabelled.jsonl
      - components/vivalex/lang/es/acronyms
      - components/vivalex/lang/en/acronyms
      - components/vivalex/lang/fr/acronyms
      - scripts/convert_sdu.py
      - scripts/convert_clinical.py
    outputs: [corpus/sdu, corpus/clinical]

  - name: names
    help: List the names of organisms and people for the tagger
    script:
      - python scripts/list_names.py corpus/names.tsv ${vars.name_options}
    deps: [components/vivalex/lang, scripts/list_names.py]
    outputs: [corpus/names.tsv]

  - name: vectors
    help: Train small fastText vectors on the unlabelled cases
    script:
      - python scripts/train_vectors.py corpus/livingner/unlabelled.jsonl training/vectors.npz
    deps: [corpus/livingner/unlabelled.jsonl, scripts/train_vectors.py]
    outputs: [training/vectors.npz]

  - name: backbone-species
    help: Download the backbone and cut its vocabulary to folded clinical text
    script:
      - >-
        python scripts/trim_backbone.py ${vars.backbone} training/backbones/species
        ${vars.cases}/train components/vivalex/lang/es/linking/common_names.tsv
        components/vivalex/lang/en/linking/common_names.tsv
        components/vivalex/lang/fr/linking/common_names.tsv corpus/more
        --also ${vars.cases}/unlabelled.jsonl --size 28000 --fold
    deps: ["${vars.cases}", corpus/more, scripts/trim_backbone.py]
    outputs: [training/backbones/species]

  - name: backbone-acronyms
    help: Cut the backbone's vocabulary to Spanish, English and French
    script:
      - >-
        python scripts/trim_backbone.py ${vars.backbone} training/backbones/acronyms
        corpus/sdu/fit corpus/livingner/unlabelled.jsonl components/vivalex/lang/es/acronyms
        components/vivalex/lang/en/acronyms components/vivalex/lang/fr/acronyms --size 36000
    deps:
      - corpus/sdu/fit
      - corpus/livingner/unlabelled.jsonl
      - components/vivalex/lang
      - scripts/trim_backbone.py
    outputs: [training/backbones/acronyms]

  - name: train-species
    help: Train species_ner
    script:
      - >-
        python scripts/train.py configs/species.cfg training/species --gpu ${vars.gpu}
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
        --paths.also corpus/more --paths.backbone training/backbones/species
        --paths.passages corpus/passages.spacy --paths.names corpus/names.tsv
        ${vars.species_options}
    deps:
      - configs/species.cfg
      - ${vars.cases}/train
      - corpus/more
      - corpus/passages.spacy
      - corpus/names.tsv
      - training/backbones/species
    outputs: [training/species/model-last]

  - name: train-status
    help: Train living_status
    script:
      - >-
        python scripts/train.py configs/status.cfg training/status --gpu ${vars.gpu}
        --paths.train ${vars.cases}/train/fit.spacy --paths.dev ${vars.cases}/train/tune.spacy
        --paths.also corpus/more --paths.status corpus/livingner/statuses.spacy
        --paths.lines corpus/status_lines --paths.backbone training/backbones/species
        ${vars.status_options}
    deps:
      - configs/status.cfg
      - ${vars.cases}/train
      - corpus/more
      - corpus/livingner/statuses.spacy
      - corpus/status_lines
      - components/vivalex/lang
      - training/backbones/species
    outputs: [training/status/model-last]

  - name: tune-status
    help: Go on training the bundled living_status on your status labels, if you have any
    script:
      - >-
        python scripts/tune_status.py configs/status.cfg ${vars.cases}/train corpus/more/wards
        training/own-status --steps ${vars.status_steps} --gpu ${vars.gpu}
    deps: [configs/status.cfg, "${vars.cases}/train", corpus/more/wards, components/vivalex/bundled]
    outputs: [training/own-status/model-last]

  - name: train-acronyms
    help: Train acronym_disambiguator
    script:
      - >-
        python scripts/train.py configs/acronyms.cfg training/acronyms --gpu ${vars.gpu}
        --paths.train corpus/clinical/fit.jsonl --paths.dev corpus/clinical/tune.jsonl
        --paths.neighbours corpus/clinical/neighbours.jsonl
        --paths.sdu_phrases corpus/sdu/phrases --paths.clinical_phrases corpus/clinical/phrases
        --paths.sdu_train corpus/sdu/fit --paths.sdu_dev corpus/sdu/tune
        --paths.backbone training/backbones/acronyms ${vars.acronym_options}
    deps: [configs/acronyms.cfg, corpus/clinical, corpus/sdu, training/backbones/acronyms]
    outputs: [training/acronyms/model-last]

  - name: train-linker
    help: Train ncbi_linker
    script:
      - >-
        python scripts/train.py configs/linker.cfg training/linker
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
        --paths.translations corpus/more
    deps: [configs/linker.cfg, "${vars.cases}/train", corpus/more, components/vivalex/lang]
    outputs: [training/linker/model-last]

  - name: train-categories
    help: Train living_category
    script:
      - >-
        python scripts/train.py configs/categories.cfg training/categories
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
        --paths.vectors_file ${vars.vectors}
    deps:
      - ${vars.cases}/train
      - configs/categories.cfg
      - ${vars.vectors}
      - components/vivalex/lang
    outputs: [training/categories/model-last]

  - name: export
    help: Join the components, with int8 ONNX encoders
    script:
      - >-
        python scripts/export.py training/exported training/acronyms/model-last
        training/species/model-last training/linker/model-last training/status/model-last
        training/categories/model-last --name ${vars.name}
    deps:
      - training/acronyms/model-last
      - training/species/model-last
      - training/linker/model-last
      - training/status/model-last
      - training/categories/model-last
      - scripts/export.py
    outputs: [training/exported]

  - name: export-own
    help: Join your tagger, linker and status with the other bundled components
    script:
      - >-
        python scripts/export.py training/exported training/species/model-last
        training/linker/model-last training/own-status/model-last components/vivalex/bundled
        --name ${vars.name}
    deps:
      - training/species/model-last
      - training/linker/model-last
      - training/own-status/model-last
      - components/vivalex/bundled
      - scripts/export.py
    outputs: [training/exported]

  - name: package
    help: Build the model's wheel and the components' wheel
    script:
      - python scripts/build_wheels.py training/exported packages
    deps: [training/exported, setup.cfg, components/vivalex/about.py]
    outputs: ["${vars.model}", packages/wheels]

  - name: evaluate
    help: Score the packaged model, beside the papers and simple baselines
    script:
      - >-
        python scripts/evaluate.py ${vars.model} ${vars.cases} assets ${vars.vectors}
        corpus/clinical/real.jsonl metrics/${vars.name}.json
    deps: ["${vars.model}", assets, "${vars.cases}", scripts/evaluate.py, "${vars.vectors}"]
    outputs: ["metrics/${vars.name}.json"]

  - name: export-cost
    help: Compare the exported model's scores with those of the trained, unquantised one
    script:
      - >-
        python scripts/export_cost.py ${vars.model} training/species/model-last
        training/acronyms/model-last ${vars.cases} assets/sdu22-ad.zip metrics/export_cost.json
    deps: ["${vars.model}", training/species/model-last, training/acronyms/model-last]
    outputs: [metrics/export_cost.json]

  - name: bundle
    help: Make the packaged model the one that spacy.load("vivalex") gives
    script:
      - python scripts/bundle.py ${vars.model} components/vivalex/bundled
    deps: ["${vars.model}"]
    outputs: [components/vivalex/bundled, components/vivalex/meta.json]

  - name: smoke
    help: Run every step on tiny invented data, in a copy of the project under smoke/
    script:
      - python scripts/smoke.py smoke

  - name: train-large
    help: Train the three networks on every layer of a large backbone
    script:
      - >-
        python scripts/train.py configs/species.cfg training/large/species --large --gpu ${vars.gpu}
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
        --paths.also corpus/more --paths.backbone ${vars.large_backbone}
        --paths.passages corpus/passages.spacy --paths.names corpus/names.tsv
        ${vars.species_options}
      - >-
        python scripts/train.py configs/status.cfg training/large/status --large --gpu ${vars.gpu}
        --paths.train ${vars.cases}/train/fit.spacy --paths.dev ${vars.cases}/train/tune.spacy
        --paths.also corpus/more --paths.backbone ${vars.large_backbone}
        --paths.status corpus/livingner/statuses.spacy --paths.lines corpus/status_lines
        ${vars.status_options}
      - >-
        python scripts/train.py configs/acronyms.cfg training/large/acronyms --large --gpu ${vars.gpu}
        --paths.train corpus/clinical/fit.jsonl --paths.dev corpus/clinical/tune.jsonl
        --paths.neighbours corpus/clinical/neighbours.jsonl --paths.backbone ${vars.large_backbone}
        --paths.sdu_phrases corpus/sdu/phrases --paths.clinical_phrases corpus/clinical/phrases
        --paths.sdu_train corpus/sdu/fit --paths.sdu_dev corpus/sdu/tune ${vars.acronym_options}
    deps: [configs, "${vars.cases}/train", corpus/more, corpus/clinical, corpus/sdu, corpus/names.tsv]
    outputs: [training/large/species, training/large/status, training/large/acronyms]

  - name: assemble-large
    help: Join the large components, still in torch, so that they run in batches on a GPU
    script:
      - >-
        python scripts/export.py training/large/pipeline training/large/acronyms/model-last
        training/large/species/model-last training/linker/model-last
        training/large/status/model-last training/categories/model-last --name vivalex_lg --no-onnx
    deps:
      - training/large/species
      - training/large/status
      - training/large/acronyms
      - training/linker/model-last
      - training/categories/model-last
    outputs: [training/large/pipeline]

  - name: train-paper-species
    help: Train the species components with the paper's settings and backbone
    script:
      - >-
        python -m spacy train configs/paper/species.cfg -o training/paper/species
        --gpu-id ${vars.gpu} --paths.train ${vars.cases}/train/fit.spacy
        --paths.dev ${vars.cases}/train/tune.spacy
      - >-
        python -m spacy train configs/paper/linker.cfg -o training/paper/linker
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
      - >-
        python -m spacy train configs/paper/categories.cfg -o training/paper/categories
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
        --paths.vectors_file ${vars.vectors}
    deps: ["${vars.cases}/train", configs/paper, "${vars.vectors}"]
    outputs: [training/paper/species, training/paper/linker, training/paper/categories]

  - name: train-paper-acronyms
    help: Train one acronym model per SDU track, with the paper's settings and backbones
    script:
      - python -m spacy train configs/paper/acronyms_legal.cfg -o training/paper/legal --gpu-id ${vars.gpu}
      - python -m spacy train configs/paper/acronyms_scientific.cfg -o training/paper/scientific --gpu-id ${vars.gpu}
      - python -m spacy train configs/paper/acronyms_french.cfg -o training/paper/french --gpu-id ${vars.gpu}
      - python -m spacy train configs/paper/acronyms_spanish.cfg -o training/paper/spanish --gpu-id ${vars.gpu}
    deps: [configs/paper, corpus/sdu]
    outputs:
      - training/paper/legal
      - training/paper/scientific
      - training/paper/french
      - training/paper/spanish

  - name: export-paper
    help: Export the paper's models, and package the Spanish pipeline
    script:
      - python scripts/export.py training/paper/exported/legal training/paper/legal/model-best
      - python scripts/export.py training/paper/exported/scientific training/paper/scientific/model-best
      - python scripts/export.py training/paper/exported/french training/paper/french/model-best
      - >-
        python scripts/export.py training/paper/exported/spanish training/paper/spanish/model-best
        training/paper/species/model-last training/paper/linker/model-last
        training/paper/categories/model-last --name vivalex_paper
      - python -m spacy package training/paper/exported/spanish packages --build wheel --force
    deps:
      - training/paper/legal
      - training/paper/scientific
      - training/paper/french
      - training/paper/spanish
      - training/paper/species
      - training/paper/linker
      - training/paper/categories
    outputs: [training/paper/exported]

  - name: evaluate-paper
    help: Score the paper's models
    script:
      - python scripts/evaluate_species.py training/paper/exported/spanish ${vars.cases} metrics/paper_species.json
      - python scripts/evaluate_sdu.py training/paper/exported/legal assets/sdu22-ad.zip metrics/paper_legal.json --track legal
      - python scripts/evaluate_sdu.py training/paper/exported/scientific assets/sdu22-ad.zip metrics/paper_scientific.json --track scientific
      - python scripts/evaluate_sdu.py training/paper/exported/french assets/sdu22-ad.zip metrics/paper_french.json --track french
      - python scripts/evaluate_sdu.py training/paper/exported/spanish assets/sdu22-ad.zip metrics/paper_spanish.json --track spanish
    deps: [training/paper/exported, "${vars.cases}", assets/sdu22-ad.zip]
    outputs:
      - metrics/paper_species.json
      - metrics/paper_legal.json
      - metrics/paper_scientific.json
      - metrics/paper_french.json
      - metrics/paper_spanish.json

  - name: train-spacy-ner
    help: Train spaCy's own CPU ner on the same cases, as a baseline
    script:
      - >-
        python -m spacy train configs/spacy_ner.cfg -o training/spacy_ner
        --paths.train ${vars.cases}/train --paths.dev ${vars.cases}/train/tune.spacy
    deps: [configs/spacy_ner.cfg, "${vars.cases}/train"]
    outputs: [training/spacy_ner/model-last]

  - name: measure
    help: Time the bundled pipeline against a base-size RoBERTa and spaCy's ner, then its scaling
    script:
      - >-
        python scripts/benchmark_speed.py ${vars.cases} training/spacy_ner/model-last
        metrics/speed.json --tokenizer ${vars.backbone}
      - python scripts/benchmark_scaling.py ${vars.cases} metrics/scaling.json
    deps: ["${vars.cases}", training/spacy_ner/model-last]

  - name: compare-variants
    help: Repeat the acronym paper's ablations at a small size, and compare the two inputs
    script:
      - python scripts/ablate.py corpus/sdu training/backbones/acronyms metrics/ablation.json --gpu ${vars.gpu}
    deps: [corpus/sdu, training/backbones/acronyms, configs/paper, scripts/ablate.py]
    outputs: [metrics/ablation.json]
