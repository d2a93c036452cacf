#include "suites/harness/runner/snapshot_list.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <fstream>

#include "suites/harness/results/output_folder.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites::analyse {
namespace {

class Inputs : public testing::Test {
 protected:
  /// Writes the header of a binary snapshot.
  void write_header(const std::string& name, std::uint32_t files, bool labelled = false,
                    bool swapped = false) const {
    std::vector<std::uint32_t> words(66);
    words.front() = words.back() = 256;
    words[32] = files;
    if (labelled) words.insert(words.begin(), {8, 0, 264, 8});
    for (std::uint32_t& word : words) word = swapped ? __builtin_bswap32(word) : word;
    if (labelled) std::memcpy(&words[1], "HEAD", sizeof words[1]);
    std::filesystem::create_directories(at(name).parent_path());
    std::ofstream(at(name), std::ios::binary)
        .write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
  }

  [[nodiscard]] std::filesystem::path at(const std::string& name) const {
    return folder.path() / name;
  }

  ScratchFolder folder;
};

TEST_F(Inputs, ASetCountsOnceHoweverItIsNamed) {
  for (const char* name : {"set.0", "set.1"}) write_header(name, 2, true, true);
  EXPECT_THAT(find_snapshots({at("set.1"), at("./set.0"), at("set"), folder.path()}),
              testing::ElementsAre(at("set.1")));
}

TEST_F(Inputs, FilesThatAreOnlyNamedLikeASetStayApart) {
  for (const char* name : {"z0.0", "z0.5"}) write_header(name, 1);
  write_text_file(at("notes.1"), "not particles");
  EXPECT_THAT(find_snapshots({folder.path()}), testing::ElementsAre(at("z0.0"), at("z0.5")));
}

TEST_F(Inputs, UsualNamesLeaveOutInitialConditionsAndKeepDamagedFiles) {
  write_header("ics", 1);
  for (const char* name : {"snapdir_001/snap_001.0", "snapdir_001/snap_001.1"})
    write_header(name, 2);
  write_text_file(at("snap_000"), "cut short");
  EXPECT_THAT(find_snapshots({folder.path()}),
              testing::ElementsAre(at("snap_000"), at("snapdir_001/snap_001.0")));
}

TEST_F(Inputs, ARunIsReadFromItsRecord) {
  write_header("snapshot_000.hdf5", 1);
  write_header("snapshot_001.hdf5", 1);
  write_text_file(at("run.json"),
                  R"({"format_version": 1, "snapshots": [{"file": "snapshot_000.hdf5"}]})");
  EXPECT_THAT(find_snapshots({folder.path()}), testing::ElementsAre(at("snapshot_000.hdf5")));
  std::filesystem::remove(at("snapshot_000.hdf5"));
  EXPECT_THROW(find_snapshots({folder.path()}), InputError);
  write_text_file(at("run.json"), "{");
  EXPECT_THROW(find_snapshots({folder.path()}), InputError);
}

TEST_F(Inputs, NothingToAnalyseIsBadInput) {
  EXPECT_THROW(find_snapshots({folder.path()}), InputError);
  EXPECT_THROW(find_snapshots({at("missing")}), InputError);
}

TEST_F(Inputs, AreNeverRemovedWithEarlierResults) {
  make_own_folder(at("out/runs"));
  {
    const OwnFile own(at("out/runs/snap_000"));
    write_header("out/runs/snap_000", 1);
  }
  write_header("out/snap_001", 1);
  std::filesystem::create_symlink(at("out/runs/snap_000"), at("link"));
  EXPECT_THROW(check_output_folder(at("out"), {}, true, {at("out/runs/snap_000")}), InputError);
  EXPECT_THROW(check_output_folder(at("out/."), {}, true, {at("link")}), InputError);
  EXPECT_NO_THROW(check_output_folder(at("out"), {}, true, {at("out/snap_001")}));
}

}  // namespace
}  // namespace parallax::suites::analyse
