#include <gmock/gmock.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "suites/harness/results/formats.hpp"
#include "suites/harness/results/output_folder.hpp"
#include "suites/harness/runner/files/own_files.hpp"
#include "suites/harness/runner/files/text_file.hpp"
#include "suites/harness/runner/outside/work_folder.hpp"
#include "suites/tests/fixtures.hpp"

namespace parallax::suites {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Check, PassesOnlyAFiniteValueWithinAFiniteLimit) {
  SuiteResult result;
  EXPECT_FALSE(result.passed());
  result.add_check("at the limit", "", 1, {1, ""});
  EXPECT_TRUE(result.passed());
  result.add_check("above", "", 1.0001, {1, ""});
  result.add_check("nan", "", std::nan(""), {1, ""});
  result.add_check("infinite", "", -INFINITY, {1, ""});
  result.add_check("nan limit", "", 0, {std::nan(""), ""});
  result.add_check("no limit", "", 0, {INFINITY, ""});
  EXPECT_THAT(failed_checks(result),
              ElementsAre("above", "nan", "infinite", "nan limit", "no limit"));
  EXPECT_FALSE(all_passed({result}));
  EXPECT_FALSE(all_passed({}));
}

TEST(Check, FailsWithALimitThatWouldLetItsSignalPass) {
  SuiteResult result;
  result.stated_limits["stated"] = 2;
  result.add_check("narrow", "", 0, {0.5, "", idle_error(1)});
  result.add_check("wide", "", 0, {1, "", idle_error(1)});
  result.add_check("unknown", "", 0, {0.5, "", idle_error(NAN)});
  result.add_check("cpu.stated", "", 0, {0.5, "", idle_error(1)});
  EXPECT_THAT(failed_checks(result), ElementsAre("wide", "unknown", "cpu.stated"));
  EXPECT_EQ(result.count_skipped(), 0U);
}

TEST(Warnings, AreKeptOnceEachWithTheirRuns) {
  const ScratchFolder scratch;
  write_text_file(scratch.path() / "ic.log", "no warning: here\nwarning: b\n");
  Warnings warnings;
  warnings.add_all({"a", "b", "a"}, "first");
  warnings.add_from_log(scratch.path() / "ic.log", "ic");
  warnings.add_from_log(scratch.path() / "gone.log", "gone");
  warnings.add("own");
  using testing::FieldsAre;
  EXPECT_THAT(warnings.list(), ElementsAre(FieldsAre("a", ElementsAre("first")),
                                           FieldsAre("b", ElementsAre("first", "ic")),
                                           FieldsAre("own", testing::IsEmpty())));
}

TEST(Results, AnExceptionBecomesAFailedCheckThatAnyBytesLeaveReadable) {
  SuiteResult result;
  result.attempt("part", [] { throw RunError("<b> & \"\x01\xff"); });
  EXPECT_THAT(to_junit({result}), HasSubstr(R"(message="&#60;b&#62; &#38; &#34;\x01\xff")"));
  EXPECT_THAT(to_junit({result}), HasSubstr(R"(tests="1" failures="1")"));
  EXPECT_THAT(to_json({result}, {}), HasSubstr(R"("value": null)"));
  EXPECT_THAT(to_json({result}, {}), testing::Not(HasSubstr("pass")));
}

TEST(OutputFolder, OverwritesOnlyOnRequestAndOnlyWhatASuiteWrote) {
  const ScratchFolder scratch;
  const fs::path out = scratch.path() / "new/out";
  const FolderLock lock(out);
  prepare_output_folder(out, {"results.json", "first"}, false);
  make_own_folder(out / "first/runs");
  write_text_file(out / "first/runs/cpu.toml", "ours");
  std::ofstream(out / "notes.txt") << "mine";

  EXPECT_THROW(prepare_output_folder(out, {"results.json", "second"}, false), InputError);
  EXPECT_THROW(prepare_output_folder(out, {"notes.txt"}, true), InputError);
  {
    const OutputLock of_a_run(out / "first/runs", "output.dir");
    EXPECT_THROW(prepare_output_folder(out, {"second"}, true), InputError);
  }
  EXPECT_TRUE(fs::exists(out / "first/runs/cpu.toml"));

  prepare_output_folder(out, {"results.json", "second"}, true);
  EXPECT_FALSE(fs::exists(out / "first"));
  EXPECT_TRUE(fs::exists(out / "notes.txt"));
}

TEST(OutputFolder, ADamagedListOfTheFirstVersionRemovesNothingElse) {
  const ScratchFolder scratch;
  const fs::path out = scratch.path() / "out";
  fs::create_directories(out / "box");
  write_text_file(scratch.path() / "sibling.png", "");
  fs::create_directory_symlink(scratch.path(), out / "link");
  write_text_file(out / ".parallax-output", "\n.\n..\n../sibling.png\nbox\nlink\nreport.md\n");
  write_text_file(out / "report.md", "![](box/../../sibling.png)\n![](link/sibling.png)\n");
  const FolderLock lock(out);
  prepare_output_folder(out, {"results.json"}, true);
  EXPECT_TRUE(fs::exists(scratch.path() / "sibling.png"));
  EXPECT_FALSE(fs::exists(out / "report.md"));
}

TEST(WorkFolder, RecordsWhatAnOutsideCodeWroteAndNothingOlder) {
  const ScratchFolder scratch;
  const fs::path work = scratch.path() / "run/work";
  const auto run_code = [&] {
    outside::begin_work_folder(work);
    EXPECT_FALSE(fs::exists(work / "output/restart"));
    fs::create_directory(work / "output/restart");
    std::ofstream(work / "output/restart/0") << "theirs";
    fs::create_symlink("output", work / "tables");
  };
  run_code();
  outside::record_work_folder(work);
  std::ofstream(work / "notes.txt") << "mine";
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // A tick of the files' clock.
  for (int repeat = 0; repeat < 2; ++repeat) {
    run_code();
    outside::record_work_folder(work);
  }
  EXPECT_TRUE(fs::exists(work / "notes.txt"));

  run_code();  // As if killed.
  run_code();
  EXPECT_TRUE(fs::exists(scratch.path() / "run/work.interrupted/notes.txt"));
  outside::record_work_folder(work);
  std::ofstream(work / "output/snapshot_000") << "mine";
  run_code();
  EXPECT_TRUE(fs::exists(scratch.path() / "run/work.superseded/output/snapshot_000"));
  outside::record_work_folder(work);
  std::ofstream(work / "rank-0.time") << "of a run by hand";
  run_code();
  EXPECT_FALSE(fs::exists(work / "rank-0.time"));
}

TEST(LocalLauncher, PassesArgumentsAndEnvironmentUntouched) {
  const ScratchFolder scratch;
  const Command command{"/bin/sh",
                        {"-c", R"(echo "$0 $HOME" >&2; exit 3)", "a b;$c"},
                        {{"HOME", "changed"}},
                        scratch.path() / "log"};
  EXPECT_EQ(LocalLauncher().run(command).code, 3);
  std::ifstream log(command.log);
  std::string line;
  std::getline(log, line);
  EXPECT_EQ(line, "a b;$c changed");
}

TEST(LocalLauncher, ReportsASignalAndAMissingProgram) {
  const ExitStatus killed = LocalLauncher().run({"/bin/sh", {"-c", "kill -TERM $$"}, {}, {}});
  EXPECT_EQ(killed.signal, SIGTERM);
  EXPECT_FALSE(killed.succeeded());
  EXPECT_THROW((void)LocalLauncher().run({"/no/such/program", {}, {}, {}}), RunError);
}

TEST(Table, ReadsColumnsAndRefusesDamage) {
  const ScratchFolder scratch;
  const auto read = [&](const std::string& text) {
    write_text_file(scratch.path() / "log.csv", text);
    return read_table(scratch.path() / "log.csv");
  };
  const Table table = read("# format_version 1\na,b\n1,2e-3\n3,nan\n");
  EXPECT_THAT(table.column("b"), ElementsAre(2e-3, testing::IsNan()));
  EXPECT_THROW((void)table.column("c"), RunError);
  EXPECT_THROW((void)read("# format_version 1\na,b\n").column("a"), RunError);
  EXPECT_THROW(read("# format_version 1\na,b\n1\n"), RunError);
  EXPECT_THROW(read("# format_version 1\na,b\n1,2x\n"), RunError);
  EXPECT_THROW(read("# format_version 2\na,b\n1,2\n"), RunError);
}

}  // namespace
}  // namespace parallax::suites
