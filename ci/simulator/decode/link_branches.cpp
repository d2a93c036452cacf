// Diverged lanes meet again at the branch's immediate post-dominator. As on the hardware, lanes
// that leave the kernel at once do not keep the others apart, so those edges are left out.
#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "decode/assemble.hpp"

namespace simulator {
namespace {

using Graph = std::vector<std::vector<u32>>;
constexpr u32 kNowhere = Instruction::kNowhere;

bool leaves_at_once(const std::vector<Instruction>& code, u32 pc) {
  while (code[pc].flow == Flow::kLabel) ++pc;
  return code[pc].flow == Flow::kExit && !code[pc].guard;
}

void resolve_labels(std::vector<Instruction>& code) {
  std::unordered_map<s32, s32> places;
  for (s32 pc = 0; pc < std::ssize(code); ++pc) {
    if (code[pc].flow == Flow::kLabel) places[code[pc].offset] = pc;
  }
  for (Instruction& instruction : code) {
    if (instruction.flow != Flow::kBranch) continue;
    instruction.offset = places.at(instruction.offset);
    if (leaves_at_once(code, instruction.offset)) instruction.flow = Flow::kExit;
  }
}

/// Appends what can be reached from `root` and is not yet seen, each node after its children.
void search(const Graph& graph, u32 root, std::vector<bool>& seen, std::vector<u32>& postorder) {
  std::vector<std::pair<u32, std::size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    auto& [node, next] = stack.back();
    if (next == graph[node].size()) {
      postorder.push_back(node);
      stack.pop_back();
    } else if (const u32 child = graph[node][next++]; !seen[child]) {
      seen[child] = true;
      stack.emplace_back(child, 0);
    }
  }
}

/// One node for each instruction, and a last one for the end.
struct FlowGraph {
  Graph successors, predecessors;

  explicit FlowGraph(const std::vector<Instruction>& code)
      : successors(code.size() + 1), predecessors(code.size() + 1) {
    const u32 end = code.size();
    std::vector<u32> early_exits;
    for (u32 pc = 0; pc < end; ++pc) {
      const Instruction& instruction = code[pc];
      const bool branches = instruction.flow == Flow::kBranch;
      if (branches) connect(pc, instruction.offset);
      if (instruction.flow == Flow::kExit && !instruction.guard) {
        connect(pc, end);
      } else if (branches && instruction.guard && leaves_at_once(code, pc + 1)) {
        early_exits.push_back(pc);
      } else if (!branches || instruction.guard) {
        connect(pc, pc + 1);
        if (instruction.flow == Flow::kExit) early_exits.push_back(pc);
      }
    }
    // A loop whose only ways out are early exits keeps the edge of the last one.
    std::vector<bool> reaches_end(end + 1);
    std::vector<u32> unused;
    search(predecessors, end, reaches_end, unused);
    for (const u32 pc : early_exits | std::views::reverse) {
      if (reaches_end[pc]) continue;
      connect(pc, end);
      search(predecessors, pc, reaches_end, unused);
    }
  }

  void connect(u32 from, u32 to) {
    successors[from].push_back(to);
    predecessors[to].push_back(from);
  }
};

/// The iterative algorithm of Cooper, Harvey and Kennedy, on the reversed graph.
std::vector<u32> post_dominators(const FlowGraph& graph) {
  const u32 end = graph.successors.size() - 1;
  std::vector<bool> seen(end + 1);
  std::vector<u32> postorder, rank(end + 1), parent(end + 1, kNowhere);
  search(graph.predecessors, end, seen, postorder);
  for (u32 i = 0; i < postorder.size(); ++i) rank[postorder[i]] = i;
  parent[end] = end;
  postorder.pop_back();
  for (bool changed = true; std::exchange(changed, false);) {
    for (const u32 node : postorder | std::views::reverse) {
      u32 common = kNowhere;
      for (u32 other : graph.successors[node]) {
        if (parent[other] == kNowhere) continue;
        if (common == kNowhere) common = other;
        while (common != other) {
          u32& lower = rank[common] < rank[other] ? common : other;
          lower = parent[lower];
        }
      }
      changed |= std::exchange(parent[node], common) != common;
    }
  }
  return parent;
}

}  // namespace

void link_branches(Kernel& kernel) {
  std::vector<Instruction>& code = kernel.code;
  resolve_labels(code);
  const FlowGraph graph(code);
  const std::vector<u32> joins = post_dominators(graph);
  for (u32 pc = 0; pc < code.size(); ++pc) {
    if (graph.successors[pc].size() == 2 && joins[pc] < code.size()) code[pc].join = joins[pc];
  }
}

}  // namespace simulator
