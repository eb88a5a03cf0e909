"""Makes the manual's pictures from the real app. Run it as `python -m scripts.record`."""

from io import BytesIO

import numpy as np
from PIL import Image

from tests.driver import ROOT, Server, Visitor, chromium

DOCS = ROOT / "docs"
CARS = "/linear?data=auto_mpg&features=weight,model_year&solver=closed_form"


def picture(png: bytes, width: int = 1024) -> Image.Image:
    """Small enough for a repository. An octree keeps rare colours, such as a slider's red."""
    image = Image.open(BytesIO(png)).convert("RGB")
    image = image.resize((width, round(width * image.height / image.width)), Image.Resampling.LANCZOS)
    return image.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def moving_picture(visitor: Visitor) -> None:
    frames: list[tuple[Image.Image, int]] = []

    def shoot(milliseconds: int) -> None:
        visitor.page.wait_for_timeout(150)
        frames.append((picture(visitor.page.screenshot()), milliseconds))

    move = visitor.open("/linear?data=line&eta=0.001").grab("Learning rate η")
    for share in np.linspace(0.29, 0.64, 18):
        move(share)
        shoot(160)
    visitor.page.mouse.up()
    visitor.settle()
    shoot(2_800)
    visitor.click("Apply fix").click("Clear pins").page.mouse.move(0, 0)
    shoot(1_200)
    for epoch in (0, 1, 2, 4, 6, 9, 12, 16, 21, 28, 38, 55, 100):
        visitor.slider("Timeline").fill(str(epoch))
        shoot(1_500 if epoch == 100 else 180)
    first, *rest = (image for image, _ in frames)
    first.save(DOCS / "playground.gif", save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0)


def stills(visitor: Visitor) -> None:
    page = visitor.page
    visitor.open("/linear?data=diabetes&solver=closed_form&l1=8&tune=l1&large=1")
    picture(page.screenshot()).save(DOCS / "lasso.png")

    page.set_viewport_size({"width": 1366, "height": 1400})
    visitor.open(CARS)
    top = page.locator(".st-key-finding").bounding_box()
    chart = page.locator(".st-key-evidence-first").bounding_box()
    clip = {"x": top["x"] - 8, "y": top["y"] - 8, "width": top["width"] + 16}
    picture(page.screenshot(clip=clip | {"height": chart["y"] + chart["height"] - clip["y"]})).save(
        DOCS / "verdict.png"
    )

    report = (
        visitor.click("Apply fix").click("Apply fix").click("Take its log").click("Export", "tab").download("Report")
    )
    page.set_viewport_size({"width": 1024, "height": 1100})
    page.goto(report.rename(report.with_suffix(".html")).as_uri())
    page.wait_for_selector(".main-svg")
    picture(page.screenshot()).save(DOCS / "report.png")


def main() -> None:
    with Server() as server, chromium() as browser:
        moving_picture(Visitor(browser, server.url))
        stills(Visitor(browser, server.url))


if __name__ == "__main__":
    main()
