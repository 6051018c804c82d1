"""A loopback server of treebanks, in archives laid out as GitHub's are."""

import io
import re
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from hmm_pos.catalogue.treebanks import RELEASE

README = """A treebank for tests.
License: see below

<pre>
=== Machine-readable metadata (DO NOT REMOVE!) ================================
Data available since: UD v2.3
License: {}
Includes text: no
===============================================================================
</pre>
"""
ROW = "# text = {0}\n1\t{0}\t{0}\tNOUN\tN\t_\t0\troot\t_\t_\n\n"


def packed(name, splits, licence="CC BY-SA 4.0", release=RELEASE, deflated=False):
    """`splits` has the CoNLL-U of each split's file."""
    files = {"README.md": README.format(licence), "LICENSE.txt": "Terms.", "stats.xml": "<a/>"}
    files |= {f"xx_abc-ud-{split}.conllu": text for split, text in splits.items()}
    files["not-to-release/xx_abc-ud-train.conllu"] = ROW.format("draft")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED * deflated) as archive:
        archive.writestr(f"UD_{name}-r{release}/", "")
        for file, text in files.items():
            archive.writestr(f"UD_{name}-r{release}/{file}", text)
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    """Serves `server.archives`, whose keys are as in "german-gsd" or "german-gsd@2.18"."""

    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.logins.append(self.headers["Authorization"])
        path = urlsplit(self.path).path.lower()
        if asked := re.fullmatch(r"/ud_(.*)/archive/refs/tags/r(.*)\.zip", path):
            name = asked[1] + ("" if asked[2] == RELEASE else f"@{asked[2]}")
            self.send_response(302)  # as GitHub sends clients on to another host
            self.send_header("Location", f"{self.server.other}/zip/{name}")
            self.end_headers()
        elif (name := path.removeprefix("/zip/")) in self.server.archives:
            self.send_response(200)
            if name == "toy-cut":
                self.send_header("Content-Length", 2 * len(self.server.archives[name]))
            self.end_headers()
            self.wfile.write(self.server.archives[name])
        else:
            self.send_error(503 if name == "toy-busy" else 404)

    def log_message(self, *_):
        pass


@contextmanager
def serving(archives, context=None):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.archives, server.requests, server.logins, server.other = dict(archives), [], [], ""
        server.host = f"127.0.0.1:{server.server_port}"
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def conllu(text):
    """A sentence a line, as in "Il/PRON au=à/ADP+le/DET l'/DET~ eau/NOUN". "~" is no space."""
    lines = []
    for sentence in text.strip().splitlines():
        lines.append("# text = ")
        number = 0
        for token in sentence.split():
            form, _, words = token.rstrip("~").rpartition("=")
            words, misc = words.split("+"), "SpaceAfter=No" if token.endswith("~") else "_"
            if form:
                lines.append(
                    f"{number + 1}-{number + len(words)}\t{form}" + "\t_" * 7 + f"\t{misc}"
                )
            for word, upos in (word.split("/") for word in words):
                number += 1
                cells = number, word, word.lower(), upos, *"_____", "_" if form else misc
                lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


FRENCH = 3 * conllu("""
Il/PRON pleut/VERB~ ./PUNCT
Elle/PRON va/VERB au=à/ADP+le/DET marché/NOUN~ ./PUNCT
Il/PRON parle/VERB au=à/ADP+le/DET chat/NOUN~ ./PUNCT
Le/DET chat/NOUN boit/VERB l'/DET~ eau/NOUN~ ./PUNCT
Elle/PRON aime/VERB l'/DET~ été/NOUN~ ./PUNCT
""")
