import sys

import pytest

from app.api.wire import listen
from app.demo.server import free_port


def port_given_for(asked):
    with listen("127.0.0.1", asked) as listener:
        return listener.getsockname()[1]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems hand out their ports in turn")
def test_a_free_port_goes_only_to_the_server_that_names_it():
    reserved = {free_port() for _ in range(30)}

    assert reserved.isdisjoint(port_given_for(0) for _ in range(3000))
    assert {port_given_for(port) for port in reserved} == reserved
