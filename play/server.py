"""Listening on loopback."""

import errno
import gc
import logging
import socket

from flask import Flask
from werkzeug.serving import BaseWSGIServer, make_server

from ..errors import InputError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Take the port. Werkzeug would do it too, but says several lines and exits when it cannot."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else "may not be used here"
        raise InputError(f"port {port} {problem}; choose another with --port, or any free one with --port 0") from None


def server_on(listener: socket.socket, app: Flask) -> BaseWSGIServer:
    gc.freeze()  # else a full collection walks all of torch's objects in the middle of a reply
    logging.getLogger("werkzeug").disabled = True  # else it prints a line for each request
    port = listener.getsockname()[1]
    return make_server(HOST, port, app, threaded=True, fd=listener.fileno())
