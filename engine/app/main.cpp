#include <iostream>

#include "base/log.hpp"
#include "engine/app/analyse_snapshot.hpp"
#include "engine/app/command_line.hpp"
#include "engine/app/parent_run.hpp"
#include "engine/app/run.hpp"
#include "engine/domain/world.hpp"
#include "engine/exec/device.hpp"
#include "engine/ic/generate.hpp"

namespace parallax {
namespace {

void act(const run::Arguments& arguments) {
  if (!arguments.list.empty()) {
    if (domain::leads())
      std::cout << (arguments.list == "keys" ? keys_manual() : datasets_manual());
    return;
  }
  const domain::Place& place = domain::place();
  exec::share_node(place.rank_on_node, place.sharing_cores);
  const exec::DeviceInfo device = exec::open_device();
  logging::info("running on: {}; host threads: {}; ranks: {}", device.name, device.threads,
                place.ranks);
  if (arguments.make_ic) {
    ic::write_initial_conditions(ic::read_recipe(arguments.file, arguments.overrides),
                                 run::trace_halo);
  } else if (arguments.analyse) {
    run::analyse_snapshot(arguments.file, arguments.overrides);
  } else {
    run::run_simulation(read_run_config(arguments.file, arguments.overrides), arguments.restart,
                        device);
  }
}

}  // namespace
}  // namespace parallax

int main(int argc, char** argv) {
  return parallax::run::run_command(argc, argv, PARALLAX_PROGRAM, parallax::exec::build_target(),
                                    parallax::act);
}
