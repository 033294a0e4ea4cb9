//! Serves one page to this computer alone.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::{thread, time::Duration};

const LONGEST_REQUEST: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(10);

/// Browsers give a finer clock to a page that is isolated from other origins.
const HEADERS: &str = "Content-Type: text/html; charset=utf-8\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Embedder-Policy: require-corp\r\n\
    Cache-Control: no-store\r\n\
    Connection: close";

/// Runs until the process is stopped. Port 0 takes any free port.
pub fn serve(port: u16, page: &str) -> Result<(), String> {
    let refused =
        |error| format!("cannot listen on port {port}: {error}; choose another with `-- --port NUMBER`");
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
    println!("The playground is at http://{}/ (Ctrl-C stops it)", listener.local_addr().map_err(refused)?);
    thread::scope(|scope| {
        // Browsers open spare connections and leave them silent, so each gets a thread.
        for stream in listener.incoming().flatten() {
            scope.spawn(move || answer(&stream, page));
        }
    });
    Ok(())
}

fn answer(mut stream: &TcpStream, page: &str) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(first) = request.first() else { return Ok(()) };
    let (status, body) = match first.split([' ', '?']).collect::<Vec<_>>()[..] {
        ["GET", "/", ..] => ("200 OK", page),
        _ => ("404 Not Found", "The playground is at /"),
    };
    write!(stream, "HTTP/1.1 {status}\r\n{HEADERS}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}
