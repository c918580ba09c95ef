"""Keeps the last-known copy up to date, off to the side: no alarm waits for it."""

import asyncio
import logging
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from app.runtime.commit_loop import CommitLoop
from app.storage.last_known import LastKnown, ModelFiles, Record, encode_home, encode_states

PAUSE_S = 0.1
RETRY_AFTER_S = 1.0
CLOSE_WITHIN_S = 3.0
HOMES_IN_A_TURN = 50

log = logging.getLogger("hearthwatch")


class Copier:
    """Writes a home when it changes, or when a node's verdict does. A quiet reading writes nothing."""

    def __init__(self, copy: LastKnown, commit_loop: CommitLoop, replica_id: str) -> None:
        self._copy, self._replica_id, self._stalled = copy, replica_id, commit_loop.stalled_parts
        self._cache, self._detectors, self._clock = (
            commit_loop.cache,
            commit_loop.detectors,
            commit_loop.clock,
        )
        self._writing = ThreadPoolExecutor(1, "copier")
        self._digests: dict[int, int] = {}
        self._models: ModelFiles | None = None
        self._in_step = False
        """False until the first write, and after one that failed or was cut short. The next is then whole."""

    async def run(self) -> None:
        while True:
            await self._write()
            await asyncio.sleep(PAUSE_S if self._in_step else RETRY_AFTER_S)
            if self._in_step:
                await self._cache.changed.wait()

    async def close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_WITHIN_S):
                await self._write()
        self._writing.shutdown(wait=False)

    async def _write(self) -> None:
        whole, self._in_step = not self._in_step, False
        try:
            homes = await self._changed_homes(whole)
            facts: dict[str, object] = {"replica_id": self._replica_id} if whole else {}
            if whole or self._models is not self._detectors.files:
                facts["models"] = self._models = self._detectors.files
            if homes or facts:
                facts["clock"] = self._clock.now()
                await asyncio.wrap_future(self._writing.submit(self._copy.write, homes, facts, whole))
        except Exception as error:
            if not self._stalled.cause("copy"):
                log.error("Cannot write the last-known copy in %s (%r).", self._copy.file, error)
            self._stalled.report("copy", repr(error))
        else:
            self._stalled.report("copy", None)
            self._in_step = True

    async def _changed_homes(self, whole: bool) -> dict[int, Record | None]:
        touched, records = self._cache.take_touched(), dict[int, Record | None]()
        if whole:
            touched = dict.fromkeys(self._cache.homes, True)
        for count, (home_id, verdict_changed) in enumerate(touched.items(), 1):
            if home := self._cache.homes.get(home_id):
                encoded = encode_home(home)
                digest = zlib.crc32(encoded)
                if verdict_changed or digest != self._digests.get(home_id):
                    records[home_id], self._digests[home_id] = (encoded, encode_states(home)), digest
            else:
                records[home_id] = None
                self._digests.pop(home_id, None)
            if count % HOMES_IN_A_TURN == 0:
                await asyncio.sleep(0)
        return records
