//! The agents through their public interface, against the scripted model.

mod builtin;
mod conversation;
mod providers;
