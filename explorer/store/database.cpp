// Opening a database, and sharing it with other programs.
#include "explorer/store/database.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include "explorer/store/migrations.h"
#include "explorer/store/moved_files.h"
#include "support/error.h"
#include "support/json.h"
#include "support/output_file.h"
#include "support/progress.h"

namespace takt {
namespace {

namespace fs = std::filesystem;

constexpr int kLockTryMilliseconds = 250;
constexpr std::chrono::seconds kLockWaitBeforeNote{1}, kLongestLockWait{120};

void refuse_newer_schema(const fs::path& file, std::int64_t version) {
  if (version <= kDatabaseSchemaVersion) return;
  refuse("{} is from a newer Takt (schema {}; this one reads {}); upgrade, or name another file",
         file.string(), version, kDatabaseSchemaVersion);
}

/// Reads the header directly, as SQLite may write to a file that it opens.
void refuse_foreign_file(const fs::path& file) {
  constexpr std::string_view kMagic = "SQLite format 3";
  constexpr int kUserVersionAt = 60, kApplicationIdAt = 68;
  std::array<char, 100> header{};
  std::ifstream(file, std::ios::binary).read(header.data(), header.size());
  const auto big_endian = [&](int at) {
    std::int64_t value = 0;
    for (int i = at; i < at + 4; ++i) value = value << 8 | static_cast<unsigned char>(header[i]);
    return value;
  };
  if (std::string_view(header.data(), kMagic.size()) != kMagic ||
      big_endian(kApplicationIdAt) != kDatabaseApplicationId) {
    refuse("{} is not a Takt database, and was left as it is; name another file", file.string());
  }
  refuse_newer_schema(file, big_endian(kUserVersionAt));
}

/// A write-ahead log needs memory that all its users share, which those on other machines cannot.
bool is_on_network_file_system(const fs::path& folder) {
  // NFS, SMB, CIFS, SMB2, Lustre, GPFS, BeeGFS, Ceph, Panasas, AFS and FUSE, as statfs names them.
  constexpr std::uint32_t kTypes[] = {0x6969,     0x517b,     0xff534d42, 0xfe534d42,
                                      0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400,
                                      0xaad7aaea, 0x5346414f, 0x65735546};
  struct statfs system {};
  return statfs(folder.c_str(), &system) == 0 &&
         std::ranges::count(kTypes, static_cast<std::uint32_t>(system.f_type)) > 0;
}

/// SQLite makes files beside a database even to read it, unless it is told that it cannot change.
std::string immutable_uri(const fs::path& file) {
  std::string uri = "file:";
  for (const unsigned char letter : file.string()) uri += fmt::format("%{:02x}", letter);
  return uri + "?immutable=1";
}

}  // namespace

Database::Database(fs::path file, Open open) : file_(std::move(file)) {
  note_input(file_);
  if (fs::exists(file_) && (!fs::is_regular_file(file_) || fs::file_size(file_) > 0)) {
    refuse_foreign_file(file_);
  } else if (open == Open::Read) {
    refuse("{} {}; takt sweep makes a database", file_.string(),
           fs::exists(file_) ? "is empty" : "does not exist");
  }
  guarded([&] { connect(open); });
  bring_up_to_date(open);
  if (open == Open::Read || file_.empty()) return;
  // With a log, readers never hold up a writer.
  guarded([&] {
    sql_->exec(is_on_network_file_system(folder()) ? "PRAGMA journal_mode = DELETE"
                                                   : "PRAGMA journal_mode = WAL");
  });
}

Database::~Database() = default;

fs::path Database::folder() const {
  return file_.empty() ? fs::path() : fs::absolute(file_).lexically_normal().parent_path();
}

void Database::connect(Open open) {
  // An absolute name is never one of SQLite's special ones.
  const std::string name = file_.empty() ? "" : fs::absolute(file_).string();
  const bool frozen = open == Open::Read && access(folder().c_str(), W_OK) != 0 &&
                      !fs::exists(name + "-wal") && !fs::exists(name + "-journal");
  sql_ = std::make_unique<SQLite::Database>(frozen ? immutable_uri(name) : name,
                                            frozen ? SQLite::OPEN_READONLY | SQLite::OPEN_URI
                                                   : SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                            kLockTryMilliseconds);
  // The header may be behind the log.
  refuse_newer_schema(file_, sql_->execAndGet("PRAGMA user_version").getInt());
}

void Database::bring_up_to_date(Open open) {
  bool current = false;
  guarded([&] {
    current = !needs_migration(*sql_) && find_moved_files(*sql_, folder()).empty();
    if (current || open == Open::Write) return;
    auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE);
    if (SQLite::Backup(*copy, *sql_).executeStep() != SQLITE_DONE) {
      throw SQLite::Exception("database is locked", SQLITE_BUSY);
    }
    sql_ = std::move(copy);
  });
  if (current) return;
  transaction([&] {
    migrate(*sql_);
    follow_moved_files(*sql_, find_moved_files(*sql_, folder()));
  });
}

void Database::guarded(const std::function<void()>& work) const {
  const auto start = std::chrono::steady_clock::now();
  for (bool noted = false;;) {
    try {
      return work();
    } catch (const Json::exception&) {
      refuse("{}: a stored result is malformed; the file is damaged; sweep into a new one",
             file_.string());
    } catch (const SQLite::Exception& error) {
      const int code = error.getErrorCode() & 0xff;
      const auto waited = std::chrono::steady_clock::now() - start;
      if (code == SQLITE_BUSY && waited < kLongestLockWait) {
        if (waited >= kLockWaitBeforeNote && !std::exchange(noted, true)) {
          note("Waiting for {}, which another program has locked; close it, or end its transaction",
               file_.string());
        }
        check_cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(kLockTryMilliseconds));
        continue;
      }
      std::string_view remedy = "the file is damaged; sweep into a new one";
      if (code == SQLITE_FULL || code == SQLITE_IOERR) {
        remedy = "what it holds is safe; free some space and run this again";
      } else if (code == SQLITE_BUSY) {
        remedy = "close the program that holds it and run this again";
      } else if (code == SQLITE_CANTOPEN || code == SQLITE_READONLY) {
        remedy = "check that its folder exists and that you may write there";
      }
      refuse("{}: {}; {}", file_.string(), error.what(), remedy);
    }
  }
}

void Database::transaction(const std::function<void()>& work) {
  guarded([&] {
    // Exclusive, so that a reader of a file without a log is met before the work and not after it.
    SQLite::Transaction transaction(*sql_, SQLite::TransactionBehavior::EXCLUSIVE);
    work();
    transaction.commit();
  });
  // Empties the log unless a reader is in the way, so that a sweep that is killed leaves a file
  // that can be copied or replaced without it.
  sql_->setBusyTimeout(0);
  sql_->tryExec("PRAGMA wal_checkpoint(TRUNCATE)");
  sql_->setBusyTimeout(kLockTryMilliseconds);
}

}  // namespace takt
