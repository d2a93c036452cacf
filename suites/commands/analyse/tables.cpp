#include "suites/commands/analyse/results.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "suites/harness/measures/groups.hpp"

namespace parallax::suites::analyse {
namespace {

struct Field {
  std::string dataset;
  std::string column;
  bool is_vector = false;
};

struct Overdensity {
  std::string in_file;
  std::string in_table;
};

std::array<Overdensity, 4> overdensities() {
  return {{{"Mean200", "mean200"},
           {"Crit200", "crit200"},
           {"Crit500", "crit500"},
           {"TopHat200", "tophat200"}}};
}

/// Appends those of `fields` that the file has.
void add_fields(const AnalysisFile& file, const std::string& group,
                const std::vector<Field>& fields, Columns& table) {
  for (const Field& field : fields) {
    if (!file.has(group + "/" + field.dataset)) continue;
    const std::vector<double> values = file.values(group + "/" + field.dataset);
    const std::size_t width = field.is_vector ? 3 : 1;
    for (std::size_t axis = 0; axis < width; ++axis) {
      std::vector<double> column(values.size() / width);
      for (std::size_t row = 0; row < column.size(); ++row)
        column[row] = values[row * width + axis];
      table.emplace_back(field.is_vector ? field.column + "_" + "xyz"[axis] : field.column,
                         std::move(column));
    }
  }
}

std::vector<double> row_numbers(std::size_t rows) {
  std::vector<double> numbers(rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

Columns power_table(const AnalysisFile& file) {
  Columns table;
  add_fields(file, "Power", {{"K", "k"}, {"Power", "power"}, {"Modes", "modes"}}, table);
  const double shot_noise = file.number("Power", "ShotNoise");
  std::vector<double> raw = file.values("Power/Power");
  for (double& power : raw) power += shot_noise;
  table.emplace_back("power_with_shot_noise", std::move(raw));
  return table;
}

Columns group_table(const AnalysisFile& file) {
  std::vector<Field> fields{{"GroupLen", "members"},
                            {"GroupMass", "mass"},
                            {"GroupCM", "centre_of_mass", true},
                            {"GroupVel", "velocity", true},
                            {"GroupPos", "position", true}};
  for (const Overdensity& kind : overdensities()) {
    fields.push_back({"Group_M_" + kind.in_file, "mass_" + kind.in_table});
    fields.push_back({"Group_R_" + kind.in_file, "radius_" + kind.in_table});
  }
  fields.push_back({"GroupNsubs", "subhalos"});
  fields.push_back({"GroupFirstSub", "first_subhalo"});
  Columns table{{"group", row_numbers(file.rows("Group/GroupLen"))}};
  add_fields(file, "Group", fields, table);
  return table;
}

Columns subhalo_table(const AnalysisFile& file) {
  Columns table{{"subhalo", row_numbers(file.rows("Subhalo/SubhaloLen"))}};
  add_fields(file, "Subhalo",
             {{"SubhaloGroupNr", "group"},
              {"SubhaloLen", "members"},
              {"SubhaloMass", "mass"},
              {"SubhaloPos", "position", true},
              {"SubhaloVel", "velocity", true},
              {"SubhaloVmax", "vmax"},
              {"SubhaloVmaxRad", "vmax_radius"},
              {"SubhaloHalfmassRad", "half_mass_radius"}},
             table);
  return table;
}

Columns profile_table(const AnalysisFile& file) {
  Columns table{{"group", {}}};
  add_fields(file, "Profile",
             {{"Radius", "radius"},
              {"Count", "count"},
              {"Density", "density"},
              {"EnclosedMass", "enclosed_mass"},
              {"RadialVelocity", "radial_velocity"},
              {"VelocityDispersion", "velocity_dispersion"}},
             table);
  const std::size_t groups = file.rows("Profile/Radius");
  std::vector<double>& group_of_row = table.front().second;
  for (std::size_t group = 0; group < groups; ++group) {
    group_of_row.insert(group_of_row.end(), table.at(1).second.size() / groups,
                        static_cast<double>(group));
  }
  return table;
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Columns mass_function_table(const AnalysisFile& file) {
  Columns masses{{"fof", file.values("Group/GroupMass")}};
  for (const Overdensity& kind : overdensities()) {
    add_fields(file, "Group", {{"Group_M_" + kind.in_file, kind.in_table}}, masses);
  }
  double heaviest = 0;
  for (const auto& kind : masses) heaviest = std::max(heaviest, std::ranges::max(kind.second));
  // Starting half a particle below the shortest possible group makes the first bin complete.
  const double particle = sum_of(masses.front().second) / sum_of(file.values("Group/GroupLen"));
  const std::vector<double> edges =
      mass_bin_edges((file.number("Group", "MinMembers") - 0.5) * particle, heaviest);
  const std::vector<double> box = file.attribute("Header", "BoxSize");

  Columns table{{"mass_low", {edges.begin(), edges.end() - 1}},
                {"mass_high", {edges.begin() + 1, edges.end()}}};
  for (const auto& [name, values] : masses) {
    const BinnedMasses bins = bin_masses(values, edges, box.at(0) * box.at(1) * box.at(2));
    table.emplace_back(name + "_count", bins.count);
    table.emplace_back(name + "_dn_dlnm", bins.per_log_mass);
    table.emplace_back(name + "_error", bins.error);
  }
  return table;
}

}  // namespace

std::map<std::string, Columns> tables_of(const AnalysisFile& file) {
  std::map<std::string, Columns> tables;
  if (file.has("Power")) tables["power"] = power_table(file);
  if (file.has("Subhalo")) tables["subhalos"] = subhalo_table(file);
  if (file.has("Profile")) tables["profiles"] = profile_table(file);
  if (file.has("Group")) {
    tables["groups"] = group_table(file);
    const bool has_volume = file.number("Header", "Periodic") != 0;
    if (has_volume && sum_of(file.values("Group/GroupMass")) > 0) {
      tables["mass_function"] = mass_function_table(file);
    }
  }
  return tables;
}

}  // namespace parallax::suites::analyse
