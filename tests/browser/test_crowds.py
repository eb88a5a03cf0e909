"""A server with more to do than it can keep up with. These visitors speak the page's protocols, and draw nothing."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.classroom import Student


def test_past_capacity_every_verdict_still_arrives_and_is_of_the_newest_run(server):
    async def drag_without_end(student):
        while True:
            await student.move(0.1)
            await student.move(0.2)

    async def break_it(student):
        await student.move(0.3)
        await student.release(seconds=0)  # asks for a turn, and moves on before it comes
        await student.move(1e-5)
        assert await student.release()
        return student.query, student.text

    async def lesson():
        students = [await Student().enter(server) for _ in range(7)]
        drags = [asyncio.create_task(drag_without_end(student)) for student in students[:3]]
        try:
            return await asyncio.gather(*map(break_it, students[3:]))
        finally:
            for drag in drags:
                drag.cancel()
            await asyncio.gather(*(student.leave() for student in students))

    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
        results = pool.submit(asyncio.run, lesson()).result()
    for query, text in results:
        assert "eta=1e-05" in query
        assert "Unfinished" in text
