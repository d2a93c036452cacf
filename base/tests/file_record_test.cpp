#include "base/file_record.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>

#include "base/errors.hpp"
#include "base/output_lock.hpp"

namespace parallax {
namespace {

class Records : public ::testing::Test {
 protected:
  using Path = std::filesystem::path;

  void SetUp() override {
    std::string pattern = std::filesystem::temp_directory_path() / "parallax-XXXXXX";
    around = mkdtemp(pattern.data());
    std::filesystem::create_directory(out = around / "out");
  }
  void TearDown() override { std::filesystem::remove_all(around); }

  [[nodiscard]] FileRecord read() const { return {out, Writer::kRun}; }

  void remove_all_recorded() const {
    FileRecord record = read();
    record.remove(record.files());
    record.remove(record.folders());
  }

  /// As a later write or a plain copy does, without waiting for a tick of the files' clock.
  static void make_newer(const Path& file) {
    std::filesystem::last_write_time(
        file, std::filesystem::last_write_time(file) + std::chrono::seconds(2));
  }

  Path around, out;
};

// Each action is a new process, and a write may be killed after any of its parts.
TEST_F(Records, NoOrderOfWritesKillsAndRemovalsTouchesAUsersFile) {
  std::mt19937 random(1);
  std::map<std::string, std::string> users;
  int refusals = 0;
  for (int action = 0; action < 600; ++action) {
    const std::string name = fmt::format("a file {}", random() % 4);
    const auto kind = random() % 8;
    FileRecord record = read();
    if (kind == 0) {
      remove_all_recorded();
      for (const auto& entry : std::filesystem::directory_iterator(out))
        ASSERT_TRUE(is_bookkeeping(entry) || users.contains(entry.path().filename()));
    } else if (kind == 1 && !record.lists(name)) {
      std::ofstream(out / name) << (users[name] = "the user's");
    } else if (kind == 2 && users.erase(name) > 0) {
      std::filesystem::remove(out / name);
    } else if (users.contains(name)) {
      ASSERT_THROW(record.claim({name}), InputError);
      ++refusals;
    } else {
      const auto parts = random() % 4;
      record.claim({name});
      if (parts > 0) std::ofstream(out / (name + ".partial")) << action;
      if (parts > 1) std::filesystem::rename(out / (name + ".partial"), out / name);
      if (parts > 2) record.finish({name});
    }
    for (const auto& [file, text] : users)
      ASSERT_EQ(std::filesystem::file_size(out / file), text.size());
  }
  EXPECT_GT(refusals, 10);
}

TEST_F(Records, WhatHasTakenTheNameOfARecordedFileIsTheUsers) {
  FileRecord record = read();
  {
    const Claim claim(record, {"longer", "linked"});
    for (const char* name : {"longer", "linked"}) std::ofstream(out / name) << "ours";
  }
  std::ofstream(out / "longer") << "another code's";
  std::filesystem::rename(out / "linked", around / "moved");
  std::filesystem::create_symlink(around / "moved", out / "linked");
  std::filesystem::create_symlink(around / "absent", out / "dangling");
  std::ofstream(out / "download.partial") << "mine";
  EXPECT_THAT(read().files(), ::testing::IsEmpty());
  for (const char* name : {"longer", "linked", "dangling", "download"})
    EXPECT_THROW(read().claim({name}), InputError) << name;
}

TEST_F(Records, TheHashTellsACopyFromAnotherFileOfThatSize) {
  FileRecord record = read();
  {
    const Claim claim(record, {"copied", "edited"});
    for (const char* name : {"copied", "edited"}) std::ofstream(out / name) << "ours";
  }
  std::ofstream(out / "edited") << "mine";
  for (const char* name : {"copied", "edited"}) make_newer(out / name);
  EXPECT_THROW(read().claim({"edited"}), InputError);
  remove_all_recorded();
  EXPECT_TRUE(std::filesystem::exists(out / "edited"));
  EXPECT_FALSE(std::filesystem::exists(out / "copied"));
  EXPECT_FALSE(std::filesystem::exists(out / "copied.superseded"));
}

TEST_F(Records, ALargeFileOfAnotherTimeIsUsedButNeverDestroyed) {
  const FileRecord::Names names{"removed", "replaced", "untouched"};
  FileRecord record = read();
  record.claim(names);
  for (const std::string& name : names) {
    std::ofstream(out / name) << name;
    std::filesystem::resize_file(out / name, 1 << 26);
  }
  record.finish(names);
  for (const char* name : {"removed", "replaced"}) make_newer(out / name);
  EXPECT_EQ(read().files(), names);
  read().claim({"replaced"});
  std::ofstream(out / "replaced") << "new";
  remove_all_recorded();
  std::map<std::string, std::string> left;
  for (const auto& file : std::filesystem::directory_iterator(out)) {
    if (!is_bookkeeping(file))
      std::getline(std::ifstream(file.path()), left[file.path().filename()], '\0');
  }
  EXPECT_THAT(left, ::testing::ElementsAre(::testing::Pair("removed.superseded", "removed"),
                                           ::testing::Pair("replaced.superseded", "replaced")));
}

TEST_F(Records, AnEditedRecordReachesNothingOutside) {
  std::ofstream(around / "mine") << "mine";
  std::filesystem::create_directory_symlink(around, out / "link");
  std::ofstream(out / ".parallax-run")
      << "# format_version 1\n4,0, ../mine\nclaimed link/mine\nfolder link\nfolder ..\nfolder "
         ".\n4,0, "
      << (around / "mine").string() << "\nnonsense\n\nclaimed cut sh";
  EXPECT_THAT(read().files(), ::testing::IsEmpty());
  EXPECT_THAT(read().folders(), ::testing::IsEmpty());
  read().claim({"next"});
  EXPECT_TRUE(read().lists("next"));
  EXPECT_FALSE(read().lists("cut sh"));

  std::filesystem::remove(out / ".parallax-run");
  std::filesystem::create_symlink(around / "mine", out / ".parallax-run");
  EXPECT_THROW(remove_all_recorded(), InputError);
  std::filesystem::remove(out / ".parallax-run");
  std::ofstream(out / ".parallax-run") << "# format_version 2\n";
  EXPECT_THROW(remove_all_recorded(), InputError);
}

TEST_F(Records, ALockShutsOutOnlyTheSameOutputAndLeavesNothing) {
  {
    const OutputLock run(out / "a/b", "output.dir"), ic(out / "a/b", "ic.file", "one.hdf5");
    EXPECT_THROW(OutputLock(out / "a/../a/b", "output.dir"), InputError);
    EXPECT_THROW(OutputLock(out / "a/b", "ic.file", "one.hdf5"), InputError);
    EXPECT_NO_THROW(OutputLock(out / "a/b", "ic.file", "two.hdf5"));
    EXPECT_EQ(OutputLock::state_of(out / "a/b"), OutputLock::State::kBusy);
  }
  EXPECT_TRUE(std::filesystem::is_empty(out));
}

}  // namespace
}  // namespace parallax
