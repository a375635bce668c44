//! A real display, with a window manager, a keyboard and a mouse.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::process::{Signal, signal};
use crate::{Home, Run, wait_until};

pub struct Screen {
    pub display: String,
    processes: Vec<Child>,
}

impl Screen {
    pub fn start(home: &Home) -> Self {
        let mut server = home.program("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"])
            .stderr(Stdio::null());
        let (mut server, mut number) = (server.spawn().expect("Xvfb is installed"), String::new());
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let mut screen = Self { display: format!(":{}", number.trim()), processes: vec![server] };
        let manager = home.program("openbox").env("DISPLAY", &screen.display).stderr(Stdio::null()).spawn();
        screen.processes.push(manager.expect("openbox is installed"));
        wait_until("the window manager", || screen.xdotool(home, &["get_desktop"]).code == 0);
        screen
    }

    pub fn xdotool(&self, home: &Home, arguments: &[&str]) -> Run {
        let xdotool = home.program("xdotool").env("DISPLAY", &self.display).args(arguments).spawn();
        Run::finish(xdotool.expect("xdotool is installed"))
    }

    pub fn front_window(&self, home: &Home) -> String {
        self.xdotool(home, &["getactivewindow", "getwindowname"]).stdout
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            signal(process.id(), Signal::TERM);
            let _ = process.wait();
        }
    }
}
