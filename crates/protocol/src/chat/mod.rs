//! Conversations: their methods, their journal, and the views made from it.

mod calls;
mod conversation;
mod elements;
mod evidence;
mod journal;
mod options;
mod results;
mod sheets;
mod sites;

pub use calls::*;
pub use conversation::*;
pub use elements::*;
pub use evidence::*;
pub use journal::*;
pub use options::*;
pub use results::*;
pub use sheets::*;
pub use sites::*;

pub const MAX_IMAGES: usize = 5;
/// Far more than any model reads at once.
pub const MAX_MESSAGE_BYTES: usize = 256 * 1024;
pub const MAX_QUEUED: usize = 50;
/// The most entries or conversations that one page holds.
pub const MAX_PAGE: u32 = 500;

methods! {
    pub enum ChatCall {
        "chat.list": PassiveRead, ListChats => ChatList;
        "chat.get": PassiveRead, GetChat => ChatPage;
        "chat.watch": PassiveRead, WatchChats => ();
        "chat.watch_tab": PassiveRead, WatchTab => ();
        "chat.read_sheet": PassiveRead, ReadSheet => SheetContent;
        "chat.write_sheet": PassiveRead, WriteSheet => SheetFile;
        "chat.file": PassiveRead, ReadChatFile => ChatFile;
        "chat.files": PassiveRead, ListChatFiles => FileList;
        "chat.save_file": Control, SaveChatFile => SavedFile;
        "chat.review": PassiveRead, ReviewChat => Review;
        "chat.export": PassiveRead, ExportChat => Export;
        "chat.describe_element": PassiveRead, DescribeElement => ElementDescription;

        "chat.send": Control, SendMessage => Sent;
        "chat.edit_message": Control, EditMessage => Conversation;
        "chat.remove_message": Control, RemoveMessage => Conversation;
        "chat.set_options": Control, SetChatOptions => Conversation;

        "chat.answer": Control, AnswerApproval => Conversation;
        "chat.pause": Control, PauseChat => Conversation;
        "chat.resume": Control, ResumeChat => Conversation;
        "chat.stop": Control, StopChat => Conversation;
        "chat.end_process": Control, EndChatProcess => Review;

        "chat.update": Control, UpdateChat => Conversation;
        "chat.delete": Control, DeleteChat => Deleted;
    }
}
