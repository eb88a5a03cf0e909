"""Makes docs/playground.gif from the real app. Run it as `python -m scripts.record`."""

from io import BytesIO

import numpy as np
from PIL import Image

from tests.driver import ROOT, Server, Visitor, chromium


def main() -> None:
    frames: list[tuple[Image.Image, int]] = []
    with Server() as server, chromium() as browser:
        visitor = Visitor(browser, server.url).open("/linear?data=line&eta=0.001")

        def shoot(milliseconds: int) -> None:
            visitor.page.wait_for_timeout(150)
            picture = Image.open(BytesIO(visitor.page.screenshot())).convert("RGB")
            frames.append((picture.resize((1024, 576), Image.Resampling.LANCZOS), milliseconds))

        move = visitor.grab("Learning rate η")
        for share in np.linspace(0.29, 0.64, 18):
            move(share)
            shoot(160)
        visitor.page.mouse.up()
        visitor.settle()
        shoot(2_800)
        visitor.click("Apply fix").click("Clear pins")
        shoot(1_200)
        for epoch in (0, 1, 2, 4, 6, 9, 12, 16, 21, 28, 38, 55, 100):
            visitor.slider("Timeline").fill(str(epoch))
            shoot(1_500 if epoch == 100 else 180)
    first, *rest = (picture.quantize(255, Image.Quantize.FASTOCTREE) for picture, _ in frames)
    first.save(
        ROOT / "docs" / "playground.gif", save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0
    )


if __name__ == "__main__":
    main()
