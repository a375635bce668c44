//! Real Git, over HTTPS on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use tabhand_testkit::{Home, Run};

use super::{document, names, show, write};

/// Serves the working folder's repositories, prints its port, and ends with its stdin.
const SERVER: &str = r#"
const [{readFileSync}, {execFile}] = [require('fs'), require('child_process')];
const server = require('https').createServer({key: readFileSync('key.pem'), cert: readFileSync('cert.pem')}, (request, response) => {
  const [PATH_INFO, QUERY_STRING = ''] = request.url.split('?');
  const env = {...process.env, GIT_PROJECT_ROOT: process.cwd(), GIT_HTTP_EXPORT_ALL: '1', PATH_INFO, QUERY_STRING,
    REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers['content-type'] ?? ''};
  request.pipe(execFile('git', ['http-backend'], {env, encoding: 'latin1'}, (_, answer) => {
    const end = answer.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(answer.slice(0, end).split('\r\n').map((line) => line.split(': ')));
    response.writeHead(parseInt(headers.Status ?? '200'), headers).end(answer.slice(end + 4), 'latin1');
  }).stdin.on('error', () => {}));
}).listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.on('end', () => process.exit()).resume();
"#;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        self.0.wait().ok();
    }
}

fn shell(home: &Home, script: &str) {
    let run = Run::finish(home.program("sh").args(["-ec", script]).spawn().unwrap());
    assert_eq!(run.code, 0, "{run}");
}

#[test]
fn skills_come_from_an_https_repository() {
    let home = Home::new();
    write(home.path(), "kit/skills/one/SKILL.md", document("one", "", "First."));
    write(home.path(), "kit/skills/one/references/a b.md", "Notes\n\n");
    write(home.path(), "kit/.claude/skills/two/SKILL.md", document("two", "", "Second."));
    shell(
        &home,
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1
        cd kit; ln -s skills README; git init -q; git config user.name test; git config user.email test@example.com
        git add .; git commit -qm skills
        git checkout -qb linked; ln -s ../../README skills/one/notes; git add .; git commit -qm link; git checkout -q -",
    );
    let mut server = Server(home.program("node").args(["-e", SERVER]).stdin(Stdio::piped()).spawn().unwrap());
    let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = |path: &str| format!("https://127.0.0.1:{port}/{path}");
    std::os::unix::fs::symlink(".", home.path().join("team")).unwrap();

    assert!(home.error(&["skill", "import", &url("kit")]).message.contains("certificate"));
    let certificate = home.path().join("cert.pem");
    let home = home.with_env("GIT_SSL_CAINFO", certificate);
    assert_eq!(home.error(&["skill", "import", &url("kit").replace("https", "http")]).code, "invalid_url");
    assert!(home.error(&["skill", "import", &url("absent")]).message.contains("not found"));
    assert!(
        home.error(&["skill", "import", &url("team/kit/tree/linked")])
            .message
            .contains("\"skills/one/notes\" is a link")
    );
    assert!(names(&home).is_empty());

    assert_eq!(home.ok(&["skill", "import", &url("kit"), "--only", "two"]), "imported /two");
    home.ok(&["skill", "import", &url("kit")]);
    assert_eq!(names(&home), ["one", "two"]);
    assert_eq!(show(&home, "one")["skill"]["location"], url("kit"));
    assert_eq!(std::fs::read_to_string(home.state().join("skills/one/references/a b.md")).unwrap(), "Notes\n\n");
    assert_eq!(std::fs::read_dir(home.state().join("scratch")).unwrap().count(), 0);
}
