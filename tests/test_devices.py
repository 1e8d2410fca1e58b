"""Each network on the CPU, on the CPU through the code for a GPU, and on a GPU (`-m gpu`)."""

import numpy
import pytest
import spacy
from thinc.api import SGD, Adam, NumpyOps, get_current_ops, set_current_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import vivalex
from smoke_networks import NETWORKS, untrained
from vivalex.encoder import Pieces, devices, find_encoder, gradients
from vivalex.extensions import get_field
from vivalex.formats.jsonl import to_record
from vivalex.text.tokenizer import blank

GPU = pytest.param(
    "gpu",
    marks=[
        pytest.mark.gpu,
        pytest.mark.skipif(
            not (has_cupy_gpu and has_torch_cuda_gpu),
            reason="it needs a GPU, CuPy and a CUDA build of torch",
        ),
    ],
)
LINES = """{VIH|absent} negativo y {VHC|present} positivo.
Su {madre|human} tiene un {perro|other_person}.
Creció {Escherichia coli|present} en la orina.
Sospecha de {Klebsiella|possible}.
"""
NOTES = ["Varón con EPOC y FA. Crece E. coli BLEE. VIH negativo.", "Convive con un perro.", ""]


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    spacy.require_cpu()


@pytest.fixture(params=["cpu", "cpu_as_gpu", GPU])
def device(request, toy_backbone):
    """torch's name for the device."""
    import torch

    if request.param == "gpu":
        last = torch.cuda.device_count() - 1  # a fault may hide on the first
        devices.use_gpu_to_train(last, "--gpu")
        return f"cuda:{last}"
    set_current_ops(NumpyOps("cpu" if request.param == "cpu" else "gpu"))
    return "cpu"


@pytest.fixture
def start(device, toy_backbone, tmp_path):
    (lines := tmp_path / "es.txt").write_text(LINES, "utf-8")
    return lambda network, **settings: untrained(network, toy_backbone, 6, lines, **settings)


def model_of(nlp):
    return nlp.pipeline[0][1].model


def backbone_gradient(nlp):
    parameters = gradients._torch_parameters(model_of(nlp))
    found = [p.grad.cpu().numpy().ravel() for p in parameters if p.grad is not None]
    return numpy.concatenate(found)


def answers(docs):
    return [
        (span.text, span.label_, get_field(span, "status"), get_field(span, "expansion"))
        for doc in docs
        for group in doc.spans.values()
        for span in group
    ]


def predicted(nlp, examples, **options):
    return answers(nlp.pipe((example.predicted.copy() for example in examples), **options))


@pytest.mark.parametrize("network", NETWORKS)
def test_it_learns_predicts_saves_and_exports(network, start, device, tmp_path):
    from vivalex.training.encoder.export import add_exported

    nlp, examples = start(
        network, head_rate=1.0, **{"swap_rate": 0.0} if network == "species" else {}
    )
    (name,) = nlp.pipe_names
    assert {str(p.device) for p in gradients._torch_parameters(model_of(nlp))} == {device}
    gold = answers(example.reference for example in examples)
    if network == "species":
        gold = [(text, label, None, None) for text, label, _, _ in gold]
    assert predicted(nlp, examples) != gold
    optimizer = Adam(0.005)
    for _ in range(100):
        nlp.update(examples, sgd=optimizer)
    assert predicted(nlp, examples) == predicted(nlp, examples, batch_size=1) == gold

    nlp.to_disk(tmp_path / "trained")
    assert predicted(spacy.load(tmp_path / "trained"), examples) == gold
    exported = blank()
    add_exported(exported, nlp, name, by_piece=True)
    assert predicted(exported, examples) == gold
    exported.to_disk(tmp_path / "exported")
    spacy.require_cpu()
    for folder in ("trained", "exported"):
        assert predicted(spacy.load(tmp_path / folder), examples) == gold


def after_one_step(start, network, **settings):
    """With the gradients of a second batch, since the tagger's head starts at zero."""
    nlp, examples = start(network, **settings)
    nlp.update(examples, sgd=Adam(0.005))
    nlp.update(examples, sgd=False)
    return nlp


@pytest.mark.parametrize("network", NETWORKS)
def test_clipping_limits_the_norm_of_backbone_and_head_together(network, start):
    nlp = after_one_step(start, network)
    model = model_of(nlp)

    def norm():
        heads = (node.get_grad(name) for node, name in gradients._thinc_gradients(model))
        parts = [backbone_gradient(nlp), *(model.ops.to_numpy(g).ravel() for g in heads)]
        return float(numpy.linalg.norm(numpy.concatenate(parts)))

    before = norm()
    assert before > 0
    for limit, wanted in [(2 * before, before), (before / 2, before / 2)]:
        gradients.clip_global_norm(model, limit)
        assert norm() == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("network", NETWORKS)
def test_child_tuning_masks_the_gradients_where_they_lie(network, start):
    nlp = after_one_step(start, network)
    before = backbone_gradient(nlp)
    gradients.keep_child_gradients(model_of(nlp), 0.25)
    after = backbone_gradient(nlp)
    assert (after != 0).sum() / (before != 0).sum() == pytest.approx(0.25, abs=0.03)
    numpy.testing.assert_allclose(after[after != 0], before[after != 0] * 4)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_step_moves_each_weight_against_its_gradient_and_clears_it(network, start):
    nlp = after_one_step(start, network)
    model, gradient = model_of(nlp), backbone_gradient(nlp)

    def weights():
        learning = [p for p in gradients._torch_parameters(model) if p.grad is not None]
        return numpy.concatenate([p.detach().cpu().numpy().ravel() for p in learning])

    before = weights()
    gradients.apply_gradients(model, SGD(0.5, L2=0.0, grad_clip=0.0), clip=0.0, head_rate=1.0)
    assert gradient.any() and not backbone_gradient(nlp).any()
    numpy.testing.assert_allclose(weights(), before - 0.5 * gradient, atol=1e-5)


def test_adversarial_training_adds_a_gradient(start):
    def gradient(**settings):
        nlp, examples = start("acronyms", adversarial_size=0.05, **settings)
        nlp.update(examples, sgd=False)
        return backbone_gradient(nlp)

    plain, again, resisted = gradient(), gradient(), gradient(adversarial_weight=5.0)
    assert numpy.linalg.norm(again - plain) < 0.01 * numpy.linalg.norm(plain)
    assert numpy.linalg.norm(resisted - plain) > 0.1 * numpy.linalg.norm(plain)


def test_training_is_in_bfloat16_and_prediction_is_not(start, monkeypatch):
    import torch

    from vivalex.encoder import transformer

    monkeypatch.setattr(transformer, "_bfloat16_is_faster", lambda on_cpu: True)
    nlp, examples = start("acronyms")
    network, types = transformer.hf_objects(find_encoder(model_of(nlp))).transformer, []
    layer = network.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda layer, inputs, output: types.append(output.dtype))
    nlp.update(examples, sgd=Adam(0.005))
    predicted(nlp, examples)
    assert types == [torch.bfloat16, torch.float32]


def test_prediction_reads_many_notes_at_once_up_to_a_limit(start, monkeypatch):
    from vivalex.encoder import transformer

    nlp, examples = start("large_status")
    encoder, calls = find_encoder(model_of(nlp)), []
    transformer.hf_objects(encoder).transformer.register_forward_hook(lambda *_: calls.append(1))
    predicted(nlp, examples)
    assert len(calls) == 1

    batch = [Pieces([0, *range(9, 9 + n), 2], [0] * (n + 2)) for n in (8, 1, 30, 5, 3)]
    whole = encoder.predict(batch)
    monkeypatch.setattr(transformer, "_PIECES_AT_ONCE", 16)
    calls.clear()
    parts = encoder.predict(batch)
    assert len(calls) == 3 and parts.lengths.tolist() == whole.lengths.tolist()
    assert abs(parts.data - whole.data).max() < 1e-4


@pytest.mark.parametrize("device", ["cpu_as_gpu", GPU], indirect=True)
def test_the_bundled_pipeline_stays_on_the_cpu_beside_a_component_on_the_gpu(bundled, device):
    nlp = vivalex.load()
    theirs = nlp.add_pipe("tok2vec", first=True)
    theirs.initialize(lambda: [spacy.training.Example(*map(nlp.make_doc, NOTES[:1] * 2))])
    on_gpu = {
        name
        for name, pipe in nlp.pipeline
        if hasattr(getattr(pipe, "model", None), "walk")
        and any(map(devices.is_on_gpu, pipe.model.walk()))
    }
    assert on_gpu == {"tok2vec"}
    ours, plain = ([to_record(doc, "a") for doc in each.pipe(NOTES)] for each in (nlp, bundled))
    assert ours == plain and ours[0]["mentions"]


def test_a_gpu_that_is_not_there_gets_one_line_and_changes_nothing():
    before = get_current_ops()
    with pytest.raises(vivalex.VivalexError, match=r"^--gpu 99: that GPU is not available[^\n]*$"):
        devices.use_gpu_to_train(99, "--gpu")
    assert get_current_ops() is before


def test_a_torch_without_cuda_gets_one_line(toy_encoder, monkeypatch):
    monkeypatch.setattr(devices, "CupyOps", NumpyOps)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    with pytest.raises(vivalex.VivalexError, match="Install a CUDA build"):
        blank().add_pipe("species_ner", config={"model": {"encoder": toy_encoder}})
