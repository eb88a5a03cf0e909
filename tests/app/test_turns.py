import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from linear_playground.ui.server import turns


def test_moves_on_large_tables_hold_up_nobody_elses(monkeypatch):
    released = Event()

    async def crowd():
        monkeypatch.setattr(turns, "_moves", asyncio.Semaphore(2))
        slow = [asyncio.create_task(turns.in_order(lambda: released.wait(30) and "slow")) for _ in range(5)]
        await asyncio.sleep(0)
        quick = await turns.in_order(lambda: "quick")
        were_waiting = not any(task.done() for task in slow)
        released.set()
        return quick, were_waiting, await asyncio.gather(*slow)

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        assert pool.submit(asyncio.run, crowd()).result() == ("quick", True, ["slow"] * 5)
