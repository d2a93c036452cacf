#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>

namespace parallax::logging {
namespace {

bool silent = false;
std::vector<std::string> given;

template <class Sink>
spdlog::logger make_logger(const std::string& pattern) {
  spdlog::logger logger("parallax", std::make_shared<Sink>());
  logger.set_pattern(pattern);
  return logger;
}

}  // namespace

void silence() { silent = true; }

void write_info(const std::string& message) {
  static spdlog::logger logger = make_logger<spdlog::sinks::stdout_sink_st>("%v");
  if (!silent) logger.info(message);
}

void write_warning(const std::string& message) {
  static spdlog::logger logger = make_logger<spdlog::sinks::stderr_sink_st>("warning: %v");
  if (std::ranges::find(given, message) != given.end()) return;
  given.push_back(message);
  if (!silent) logger.warn(message);
}

const std::vector<std::string>& warnings() { return given; }

}  // namespace parallax::logging
