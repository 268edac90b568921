import socket
from types import SimpleNamespace

import pytest

from semlens.errors import InputError
from semlens.server import network


@pytest.fixture
def laptop(monkeypatch):
    """With Wi-Fi, Docker's bridge, and a cable that is not plugged in."""
    hosts = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.2", "wlan0": "192.0.2.7"}
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()
    }
    states = {name: SimpleNamespace(isup=name != "eth0") for name in hosts}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "app.localhost"])
def test_a_teacher_on_localhost_gets_the_rooms_address_with_the_base_path(laptop, host):
    assert network.addresses_for_others(f"http://{host}:8501/semlens", "0.0.0.0", 8501) == [
        "http://192.0.2.7:8501/semlens",
        "http://172.17.0.1:8501/semlens",
    ]


def test_an_address_that_names_the_computer_is_kept(laptop):
    seen = "https://example.org/semlens"
    assert network.addresses_for_others(seen, "0.0.0.0", 8501) == [seen]


@pytest.mark.parametrize(
    "typed", ["javascript://x", "http://", "a b", "example.org:x", "example.org/?a", "x" * 300]
)
def test_only_a_plain_web_address_is_taken(typed):
    with pytest.raises(InputError, match="an address"):
        network.checked_address(typed)
