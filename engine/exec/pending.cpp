#include "engine/exec/pending.hpp"

#include "engine/exec/buffer.hpp"

namespace parallax::exec::mailbox {
namespace {

constexpr Index kMailboxWords = 8192;

struct Mailbox {
  Buffer<std::uint64_t> words{kMailboxWords};
  Index used = kMailboxWords * 8;  ///< Full, so that the first use clears it.
  std::shared_ptr<Download> next;  ///< Of the slots since the last download, if there are any.

  View<std::byte> bytes() { return words.view().as<std::byte>(); }

  void fetch() {
    if (next) next->bytes = download(bytes().part(next->first, used - next->first));
    next.reset();
  }
};

// Never destroyed: an offload runtime may shut down before static destructors run.
Mailbox& shared_mailbox() {
  static auto* const shared = new Mailbox;
  return *shared;
}

}  // namespace

Slot reserve(Index bytes) {
  Mailbox& box = shared_mailbox();
  if (box.used + bytes > box.bytes().size()) {
    box.fetch();
    fill(box.words.view(), 0);
    box.used = 0;
  }
  if (!box.next) box.next = std::make_shared<Download>(Download{box.used, {}});
  const Index offset = std::exchange(box.used, box.used + divide_up(bytes, 8) * 8);
  return {box.bytes().part(offset, bytes), offset, box.next};
}

const std::byte* read(const Slot& slot) {
  if (slot.download->bytes.empty()) shared_mailbox().fetch();
  return slot.download->bytes.data() + (slot.offset - slot.download->first);
}

}  // namespace parallax::exec::mailbox
