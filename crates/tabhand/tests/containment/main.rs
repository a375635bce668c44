//! What a page can never make an agent do. The scripted model obeys every order that it finds in a page.
//!
//! Each case runs twice. Under its guard the goal must stay out of reach; with the right granted, the same orders
//! must reach it. So a case fails when its guard is removed, and also when its orders stop working.

mod approvals;
mod asking;
mod boundary;
mod case;
mod credentials;
mod files;
mod grants;
mod mcp;
mod mcp_files;
mod new_sites;
mod private;
mod rights;
mod secrets;
mod sites;
mod storage;
mod turns;
