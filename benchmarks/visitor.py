"""A visitor without a browser, who speaks Streamlit's protocol to a server on loopback."""

import asyncio
import random
import re
from time import perf_counter
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

_PATIENCE = 240  # seconds
# These would leave the teacher's link, or ask for a download.
_LEFT_ALONE = ("control-data", "control-splits")


class Visitor:
    """One tab. `heard` keeps those of the `secrets` that the server ever sent to it."""

    def __init__(self, address: str, secrets: list[bytes]) -> None:
        self._address = address
        self._secrets = secrets
        self._elements: dict[tuple[int, ...], Element] = {}
        self._shown = self._elements  # as the last awaited run left them
        self._finished = asyncio.Event()
        self._has_started = False
        self._pictured: asyncio.Future[float] = asyncio.Future()
        self._link = urlsplit("/")
        self._chosen: list[WidgetState] = []
        self._http = requests.Session()
        self._http.trust_env = False
        self.errors: list[str] = []
        self.heard: set[bytes] = set()

    async def __aenter__(self) -> "Visitor":
        await asyncio.to_thread(self._http.get, f"{self._address}/_stcore/health")
        stream = f"{self._address.replace('http', 'ws')}/_stcore/stream"
        self._socket: ClientConnection = await connect(
            stream,
            max_size=None,
            proxy=None,
            ping_interval=None,
            subprotocols=["streamlit"],
            additional_headers={"Cookie": f"tnviz={self._http.cookies.get('tnviz')}"},
        )
        self._urls: asyncio.Queue = asyncio.Queue()
        self._listener = asyncio.create_task(self._listen())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.cancel()
        await self._socket.close()

    async def open(self, link: str, wait: bool = True) -> float:
        """Open a link. One to the page that is open starts a new session, as a load does."""
        if urlsplit(link).path == self._link.path and self._elements:
            await self.__aexit__()
            await self.__aenter__()
        self._link = urlsplit(link)
        return await self._run([], wait)

    async def first_picture(self) -> float:
        """Give the seconds from the last request to this visitor's first figure."""
        return await asyncio.wait_for(self._pictured, _PATIENCE) - self._asked

    async def change(self, rng: random.Random) -> float | None:
        """Move a control at random, if there is one, and give the seconds until the answer."""
        controls = []
        for _, element in sorted(self._shown.items()):
            kind = element.WhichOneof("type")
            if kind in ("slider", "button_group"):
                widget = getattr(element, kind)
                if not widget.id.endswith(_LEFT_ALONE):
                    controls.append((kind, widget))
        choice = rng.random()
        step = rng.choice((-2, -1, 1, 2))
        if not controls:
            return None
        kind, widget = controls[int(choice * len(controls))]
        state = WidgetState(id=widget.id)
        if kind == "button_group":
            state.string_array_value.data.append(
                widget.options[(widget.default[0] + step) % len(widget.options)].content
            )
        elif widget.options:
            index = min(max(int(widget.default[0]) + step, 0), len(widget.options) - 1)
            state.string_array_value.data.append(widget.options[index])
        else:
            state.double_array_value.data.append(
                min(max(widget.default[0] + step * widget.step, widget.min), widget.max)
            )
        return await self._run([state])

    async def choose(self, label: str) -> None:
        """Click the button or the option that has this label."""
        for element in self._shown.values():
            if element.button.label == label:
                state = WidgetState(id=element.button.id, trigger_value=True)
            elif any(option.content == label for option in element.button_group.options):
                state = WidgetState(id=element.button_group.id)
                state.string_array_value.data.append(label)
        await self._run([*self._chosen, state])
        self._chosen = [] if state.trigger_value else [state]

    async def upload(self, name: str, content: bytes) -> None:
        await self.open("/data?data=own")
        field = next(
            element.file_uploader
            for _, element in sorted(self._elements.items())
            if element.HasField("file_uploader")
        )
        request = BackMsg()
        request.file_urls_request.file_names.append(name)
        request.file_urls_request.session_id = self._session
        await self._socket.send(request.SerializeToString())
        urls = await self._urls.get()
        token = {"X-Xsrftoken": self._http.cookies.get("_streamlit_xsrf", "")}
        response = await asyncio.to_thread(
            self._http.put,
            self._address + urls.upload_url,
            files={"file": (name, content)},
            headers=token,
        )
        response.raise_for_status()
        state = WidgetState(id=field.id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self._run([state])
        await self._run([])

    async def _run(self, states: list[WidgetState], wait: bool = True) -> float:
        message = BackMsg()
        message.rerun_script.page_name = self._link.path.strip("/")
        message.rerun_script.query_string = self._link.query
        message.rerun_script.widget_states.widgets.extend(states)
        self._has_started = False
        self._finished.clear()
        self._asked = perf_counter()
        await self._socket.send(message.SerializeToString())
        if wait:
            await asyncio.wait_for(self._finished.wait(), _PATIENCE)
        return perf_counter() - self._asked

    def _is_picture(self, element: Element) -> bool:
        """Tell whether it is a figure. Those of /classify count once they hold an accuracy."""
        wanted = rb"\d\.\d%</b" if self._link.path == "/classify" else b""
        figure = element.bidi_component
        return figure.component_name == "figure" and bool(re.search(wanted, figure.bytes))

    def _is_answer(self, end: ForwardMsg) -> bool:
        # A page that fills in live ends each run early, once it has drawn what it has so far.
        is_drawn = end.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY or any(
            element.HasField("progress") or self._is_picture(element)
            for element in self._elements.values()
        )
        return is_drawn and self._has_started and not self._finished.is_set()

    async def _listen(self) -> None:
        async for data in self._socket:
            self.heard |= {secret for secret in self._secrets if secret in data}
            message = ForwardMsg.FromString(data)
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self._session = message.new_session.initialize.session_id
                self._has_started = True
                self._elements = {}
            elif kind == "file_urls_response":
                self._urls.put_nowait(message.file_urls_response.file_urls[0])
            elif kind == "script_finished" and self._is_answer(message):
                self._shown = dict(self._elements)
                self._finished.set()
            elif kind == "delta" and message.delta.HasField("new_element"):
                element = message.delta.new_element
                self._elements[tuple(message.metadata.delta_path)] = element
                if self._is_picture(element) and not self._pictured.done():
                    self._pictured.set_result(perf_counter())
                if element.HasField("exception"):
                    self.errors.append(f"{self._link.geturl()}: {element.exception.message}")
