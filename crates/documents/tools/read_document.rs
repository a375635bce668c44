//! Runs the crate by itself, to test and to measure it.
//!
//!     read-document FILE                  prints its text, with a form feed after each page of a PDF
//!     read-document FILE OUTPUT           writes its first sheet in the format of that name
//!     read-document FILE OUTPUT PAGE      writes a page's picture
//!     read-document --serve               is the child process

use std::error::Error;
use std::process::ExitCode;

use tabhand_documents::{Document, File, Format, Reader, serve, write};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments == ["--serve"] {
        return serve();
    }
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (name, rest) = arguments.split_first().ok_or("usage: read-document FILE [OUTPUT [PAGE]]")?;
    let file = File { name: name.clone(), media_type: None, bytes: std::fs::read(name)? };
    let reader = Reader::new(std::env::current_exe()?, &["--serve"]);
    if let [output, page] = rest {
        return Ok(std::fs::write(output, reader.page_picture(file, page.parse()?).await?.bytes)?);
    }
    match (reader.read(file).await?, rest) {
        (Document::Sheets(sheets), [output]) => {
            std::fs::write(output, write(Format::of(output).ok_or("no such format")?, &sheets[0].table)?)?;
        }
        (Document::Pdf(pages), _) => pages.iter().for_each(|page| print!("{}\n\x0c", page.text)),
        (document, _) => println!("{}", document.text()),
    }
    Ok(())
}
