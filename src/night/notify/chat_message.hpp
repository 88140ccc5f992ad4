#pragma once

#include "base/node.hpp"
#include "base/text.hpp"

namespace tidemark {

/// What a person is told in a chat, of one incident as a rule. All of it is plain text of a bounded length.
struct ChatMessage {
  struct Command {
    std::string occasion;
    std::string line;
  };

  std::string title{};    ///< The table, and how things stand.
  std::string summary{};  ///< What is wrong.
  std::string about{};    ///< Since when, whose it is, and its id.
  Names findings{};       ///< The others, each once.
  std::vector<Command> commands{};
  std::string report{};  ///< A URL, or empty.
};

/// Of a letter's events and of the incidents that they name. Several incidents get a line each.
[[nodiscard]] ChatMessage chat_message(const Node::List& events, const Node::List& incidents);

}  // namespace tidemark
