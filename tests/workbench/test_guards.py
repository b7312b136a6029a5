import pytest

TOKEN = "a-secret-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def client(bench):
    from starlette.testclient import TestClient

    from crossling_ner.workbench.guards import Guard
    from crossling_ner.workbench.server import workbench_app

    def make(host="127.0.0.1", headers=BEARER):
        app = Guard(workbench_app(bench), host, TOKEN)
        return TestClient(app, "http://127.0.0.1:8765", headers=headers)

    return make


@pytest.mark.parametrize(
    "headers, status",
    [
        ({}, 200),
        ({"Host": "localhost:8765", "Origin": "http://localhost:8765"}, 200),
        ({"Host": "[::1]:8765", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example:8765"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.7:8765"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_origins_can_neither_read_nor_write(client, headers, status):
    http = client()
    assert http.get("/downloads/sentences.jsonl", headers=headers).status_code == status
    assert http.put("/api/settings", json={"assist": False}, headers=headers).status_code == status
    assert http.get("/api/status").json()["settings"]["assist"] == (status != 200)


def test_a_link_opens_the_page_which_may_load_nothing_from_elsewhere(client):
    response = client().get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_every_request_needs_the_token(client, host):
    http = client(host, headers={})
    for address in ("/", "/?token=wrong", "/?token=é", "/page/main.js", "/api/status"):
        assert http.get(address).status_code == 401
    assert http.get("/api/status", headers=BEARER).status_code == 200


def test_other_machines_may_use_this_ones_address_but_not_another_name(client):
    http = client("0.0.0.0")
    assert http.get("/api/status", headers={"Host": "192.0.2.7"}).status_code == 200
    assert http.get("/api/status", headers={"Host": "other.example"}).status_code == 403


def test_the_cookie_goes_only_to_the_pages_own_path_which_opens_nothing_alone(client):
    http = client(headers={})
    page = http.get(f"/?token={TOKEN}").url
    assert TOKEN not in str(page)
    for route in ("", "page/main.js", "api/status"):
        assert http.get(page.join(route)).status_code == 200
        assert client(headers={}).get(page.join(route)).status_code == 401
    assert "cookie" not in http.build_request("GET", "http://127.0.0.1:9000/").headers


@pytest.mark.parametrize(
    "method, address, options, status",
    [
        ("PUT", "/api/settings", {"content": b"{"}, 400),
        ("PUT", "/api/settings", {"content": b'{"language": "\\ud83d"}'}, 400),
        ("PUT", "/api/settings", {"json": {"language": "x" * 2**20}}, 413),
        ("POST", "/api/files/documents?name=a", {"headers": {"Content-Length": str(2**30)}}, 413),
        ("POST", "/api/files/documents", {"content": b"Words."}, 400),
        ("POST", "/api/files/pictures?name=a", {}, 404),
        ("DELETE", "/api/files/names/1", {}, 404),
        ("GET", f"/api/sentences/{10**30}", {}, 404),
        ("GET", "/api/sentences?offset=-1", {}, 400),
        ("GET", "/api/sentences?status=done", {}, 400),
        ("GET", "/api/mentions?name=Nobody", {}, 404),
        ("GET", "/downloads/project.sqlite", {}, 404),
        ("GET", "/api/next", {}, 405),
    ],
)
def test_a_bad_request_gets_a_reason(client, method, address, options, status):
    response = client().request(method, address, **options)
    assert (response.status_code, list(response.json())) == (status, ["error"])


def test_a_files_name_is_only_a_label(user, tmp_path):
    name = f"{tmp_path}/outside.txt"
    user.add("documents", name, "Some words.")
    assert user.get("files/documents")[0]["name"] == name
    assert not (tmp_path / "outside.txt").exists()
