import html
import json
import re
from pathlib import Path

from binaries import bundle, code_object, kernel, tool, touch, wavefit, write

HOSTILE = "</script><img src=x onerror=document.title='run'><!--<script>"
many = code_object("many.co", "".join(kernel(f"plain{i}", f"v{i % 100}") for i in range(300)))
BOUND = '"amdgpu-flat-work-group-size"="1,256"'
calls = f"""
define internal void @callee() noinline norecurse {BOUND} {{ {touch("v129")} ret void }}
define amdgpu_kernel void @caller() {BOUND} {{ call void @callee() ret void }}
"""
write("lib", bundle(("gfx90a", many)) * 300)
code_object("few.co", calls)
code_object("<b>.co", kernel(HOSTILE), "gfx1100")
page = wavefit("report", "--format=html", "lib", "few.co", "<b>.co", "missing", status=1).stdout
assert not re.search(r"<(link|img|script|iframe)[^>]* (src|href)=", page)

write(
    "page.html",
    page.replace("</body>", f"<script>{Path(__file__).with_name('drive.js').read_text()}</script>"),
)
dom = tool(
    "chromium",
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-background-networking",
    "--user-data-dir=profile",
    "--window-size=1400,800",
    "--dump-dom",
    Path("page.html").resolve().as_uri(),
)
seen = json.loads(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', dom, re.S)[1]))

# Of each hundred, 64 fit 8 waves, then 8 fit 7, 8 fit 6, 16 fit 5 and 4 fit 4.
assert 10 < seen.pop("rowsInPage") < 40
assert seen == {
    "count": "90,002 of 90,002 kernels",
    "histogram": {"3": 1, "4": 3600, "5": 14400, "6": 7200, "7": 7200, "8": 57600, "16": 1},
    "lastRow": HOSTILE,
    "mostVgprs": ["caller", "gfx90a", "130"],
    "fewestVgprs": "0",
    "fiveWaves": "14,400 of 90,002 kernels",
    "searched": "3,300 of 90,002 kernels",
    "nothing": "0 of 90,002 kernels",
    "chain": ["caller", "callee"],
    "gain": "130 to 128 VGPRs gives 4 waves instead of 3",
    "marks": {"now": ["130", "3"], "next": ["128", "4"]},
    "hostile": [HOSTILE, 0, "wavefit report"],
    "problem": "'missing': cannot read: No such file or directory",
}, seen
