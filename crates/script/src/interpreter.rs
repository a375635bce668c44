//! The interpreter's process. QuickJS comes with no files, network, timers or modules, and none is added.

use std::cell::Cell;
use std::io::{self, BufRead, Write};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Instant;

use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Function, Object, Runtime, Value};

use crate::messages::Program;
use crate::{COMPUTES_WITHIN, MAX_MEMORY_BYTES};

const STACK_BYTES: usize = 4 << 20;
/// Where the prelude's functions are kept. A program that changes them only breaks itself.
const DRIVER: &str = "tabhand driver";

/// Runs the program that standard input brings, until that input ends.
pub fn serve() -> ExitCode {
    // QuickJS counts only its own frames, so the thread's stack must be well above its limit.
    let thread = std::thread::Builder::new().stack_size(4 * STACK_BYTES).spawn(|| converse().is_ok());
    if thread.is_ok_and(|thread| thread.join().unwrap_or(false)) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn converse() -> Result<(), Box<dyn std::error::Error>> {
    let mut lines = io::stdin().lock().lines();
    let first = lines.next().ok_or("no program")??;
    let Program { code, .. } = serde_json::from_str(&first)?;

    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MAX_MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    let deadline = Rc::new(Cell::new(None::<Instant>));
    let is_late = {
        let deadline = Rc::clone(&deadline);
        move || deadline.get().is_some_and(|deadline| Instant::now() > deadline)
    };
    runtime.set_interrupt_handler(Some(Box::new(is_late.clone())));
    runtime.set_host_promise_rejection_tracker(Some(Box::new(|ctx, promise, reason, is_handled| {
        drive(&ctx, "noteRejection").and_then(|note| note.call::<_, ()>((promise, reason, is_handled))).ok();
    })));

    Context::full(&runtime)?.with(|ctx| {
        let prelude: Function = ctx.eval(include_str!("prelude.js"))?;
        ctx.globals().set(DRIVER, prelude.call::<_, Object>((first,))?)?;
        let mut answers = None;
        loop {
            deadline.set(Some(Instant::now() + COMPUTES_WITHIN));
            let ran = match answers {
                None => start(&ctx, &code),
                Some(answers) => drive(&ctx, "resume").and_then(|resume| resume.call((answers,))),
            };
            let thrown: Option<Value> = match ran {
                Ok(()) => ctx.drain_jobs().err().map(|failed| failed.into_value(&ctx)).transpose()?,
                Err(_) => Some(ctx.catch()),
            };
            let was_late = is_late();
            deadline.set(None);
            let pause = drive(&ctx, "pause")?;
            let line: String =
                if was_late || thrown.is_some() { pause.call((was_late, thrown))? } else { pause.call(())? };
            writeln!(io::stdout(), "{line}")?;
            let Some(next) = lines.next() else { return Ok(()) };
            answers = Some(next?);
        }
    })
}

fn start(ctx: &Ctx<'_>, code: &str) -> rquickjs::Result<()> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some("script.js".to_owned());
    // On the code's first line, so that the lines keep their numbers.
    let main: Function = ctx.eval_with_options(format!("(async () => {{{code}\n}})"), options)?;
    drive(ctx, "start")?.call((main,))
}

fn drive<'js>(ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
    ctx.globals().get::<_, Object>(DRIVER)?.get(name)
}
