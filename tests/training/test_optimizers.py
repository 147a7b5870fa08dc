import torch

from shuangsheng.training.optimizers import LONGEST_ROTATED, Soap, optimizer_named


def fitted(make_optimizer):
    """The loss after fitting a linear map to inputs whose columns are nearly the same."""
    torch.manual_seed(0)
    inputs = torch.randn(256, 1) + 0.05 * torch.randn(256, 8)
    targets, weight = inputs @ torch.randn(8, 4), torch.zeros(4, 8, requires_grad=True)
    optimizer = make_optimizer([weight])
    for _ in range(400):
        optimizer.zero_grad()
        (loss := (inputs @ weight.T - targets).square().mean()).backward()
        optimizer.step()
    return loss.item()


def test_soap_beats_adam_where_inputs_are_alike():
    adam = fitted(lambda weights: optimizer_named("adam", weights, 0.02))
    assert fitted(lambda weights: Soap(weights, 0.02)) < adam / 100


def test_adam_is_torchs_own():
    assert type(optimizer_named("adam", [torch.zeros(1, requires_grad=True)], 0.1)) is torch.optim.Adam


def test_soap_steps_every_group_at_its_own_rate_and_leaves_a_long_side_unrotated():
    vector, wide = torch.zeros(3, requires_grad=True), torch.zeros(2, LONGEST_ROTATED + 1, requires_grad=True)
    slow = torch.zeros(3, requires_grad=True)
    optimizer = Soap([{"params": [vector, wide]}, {"params": [slow], "lr": 0.01}], 0.1)
    (vector.sum() + wide.sum() + slow.sum()).backward()
    optimizer.step()
    assert torch.allclose(vector, torch.tensor(-0.1)) and torch.allclose(slow, torch.tensor(-0.01))
    assert (wide < 0).all() and "right_basis" not in optimizer.state[wide]
