using System.Text.RegularExpressions;

namespace IndexSim.Studies.Importing;

/// <summary>Which server a my.cnf is for, since that decides the values of the variables that it omits.</summary>
/// <param name="IsMySql">True for MySQL and Percona Server, and false for MariaDB.</param>
/// <param name="Version">The version, where the files show one.</param>
/// <param name="Reason">What shows it, as a clause.</param>
internal sealed partial record MySqlFlavour(bool IsMySql, Version? Version, string Reason)
{
    // Variables that came with MySQL 8, and that MariaDB lacks.
    private const string NewIn8 =
        "mysqlx.*|authentication_policy|mysql_native_password|caching_sha2_.*|log_replica_updates"
        + "|replica_parallel_(workers|type)"
        + "|binlog_transaction_compression|default_table_encryption|temptable_.*|rpl_semi_sync_source_.*"
        + "|innodb_(redo_log_.*|dedicated_server|doublewrite_(dir|files|pages|batch_size)|use_fdatasync"
        + "|log_writer_threads|parallel_read_threads|ddl_.*)";

    private static readonly Version MySql84 = new(8, 4);

    /// <summary>The release whose defaults are used.</summary>
    public string Name =>
        this switch
        {
            { IsMySql: false } => "MariaDB 10.11",
            _ when IsBefore8 => "MySQL 5.7",
            _ when Version >= MySql84 => "MySQL 8.4",
            _ => "MySQL 8.0",
        };

    /// <summary>This version's defaults that concern every engine, where they are not MySQL 8.0's.</summary>
    public (string Name, string Value)[] ServerDefaults => IsMySql && IsBefore8 ? [("log_bin", "OFF")] : [];

    /// <summary>Likewise for InnoDB.</summary>
    public (string Name, string Value)[] InnoDbDefaults =>
        this switch
        {
            { IsMySql: false } => [],
            _ when IsBefore8 =>
            [
                ("innodb_log_file_size", "48M"),
                ("innodb_max_dirty_pages_pct", "75"),
                ("innodb_max_dirty_pages_pct_lwm", "0"),
            ],
            _ when Version >= MySql84 =>
            [
                ("innodb_flush_method", "O_DIRECT"),
                ("innodb_change_buffering", "none"),
                ("innodb_io_capacity", "10000"),
            ],
            _ => [],
        };

    private bool IsBefore8 => Version is { Major: < 8 };

    /// <summary>The surest sign wins: the version itself, then a variable, a section and at last a comment.</summary>
    public static MySqlFlavour Of(Server server)
    {
        ConfigLine[] lines = [.. server.Lines.Where(line => MySqlVariables.IsForServer(line.Section))];
        MySqlFlavour? bySection = BySection([.. server.Files.SelectMany(file => file.Sections)]);
        MySqlFlavour? byVariable = ByVariable(lines);
        if (bySection?.Version is not null && bySection.IsMySql == byVariable?.IsMySql)
        {
            byVariable = bySection;
        }

        return ByVersion(lines)
            ?? byVariable
            ?? bySection
            ?? ByComment(server)
            ?? new(false, null, "nothing shows which server this is");
    }

    /// <summary>Whether this server reads a section such as [mariadb] or [mysqld-5.7].</summary>
    public bool Reads(string section)
    {
        if (IsMySql && section.StartsWith("mariadb", StringComparison.OrdinalIgnoreCase))
        {
            return false;
        }

        return VersionIn(section) is not { } only || Version is null || only == Version;
    }

    private static MySqlFlavour? ByVersion(ConfigLine[] lines)
    {
        string? text = lines.LastOrDefault(line => Spelling.Same(line.Name, "version"))?.Value().Text;
        return text is not null && VersionIn(text) is { } version
            ? new(!IsMariaDb(text, version), version, $"its version is {Spelling.Shorten(text)}")
            : null;
    }

    // A server starts in spite of an unknown variable that is marked as loose, so such a one is a weaker sign.
    private static MySqlFlavour? ByVariable(ConfigLine[] lines)
    {
        if (lines.Any(line => line.Section == PersistedVariables.Section))
        {
            return new(true, null, "it has variables from SET PERSIST");
        }

        string[] names =
        [
            .. lines
                .OrderBy(line => line.Name.StartsWith("loose", StringComparison.OrdinalIgnoreCase))
                .Select(MySqlVariables.NameOf),
        ];
        string? sign = Array.Find(names, name => OnlyMariaDb().IsMatch(name) || OnlyMySql().IsMatch(name));
        if (sign is null || OnlyMariaDb().IsMatch(sign))
        {
            return sign is null ? null : new(false, null, $"only MariaDB has {sign}");
        }

        return Array.Find(names, name => GoneFromMySql8().IsMatch(name) && !names.Any(NewInMySql8().IsMatch)) is { } old
            ? new(true, new(5, 7), $"MariaDB has no {sign}, and MySQL 8 has no {old}")
            : new(true, null, $"MariaDB has no {sign}");
    }

    private static MySqlFlavour? BySection(string[] sections)
    {
        string[] ofServer = [.. sections.Where(MySqlVariables.IsForServer)];
        string? section = ofServer.Where(one => VersionIn(one) is not null).MaxBy(VersionIn)
            ?? Array.Find(sections, one => one.Contains("mariadb", StringComparison.OrdinalIgnoreCase));
        return section is null
            ? null
            : new(!IsMariaDb(section, VersionIn(section)), VersionIn(section), $"it has a section [{section}]");
    }

    private static MySqlFlavour? ByComment(Server server)
    {
        Match mention = Mention().Match(string.Join('\n', server.Files.Select(file => file.Text)));
        string product = mention.Groups[1].Value;
        return mention.Success
            ? new(!IsMariaDb(product, null), VersionIn(product), $"a comment mentions {product}")
            : null;
    }

    // MySQL has no versions 10 to 19.
    private static bool IsMariaDb(string text, Version? version) =>
        text.Contains("mariadb", StringComparison.OrdinalIgnoreCase) || version?.Major is >= 10 and < 20;

    private static Version? VersionIn(string text) =>
        VersionNumber().Match(text) is { Success: true } number ? Version.Parse(number.Value) : null;

    [GeneratedRegex(@"[0-9]{1,2}\.[0-9]{1,2}")]
    private static partial Regex VersionNumber();

    [GeneratedRegex(
        @"^\s*[#;].*?\b(MariaDB|Percona Server(?: for MySQL)?(?: [589]\.[0-9])?|Percona|MySQL [589](?:\.[0-9])?)\b",
        RegexOptions.IgnoreCase | RegexOptions.Multiline
    )]
    private static partial Regex Mention();

    [GeneratedRegex(
        "^(aria_.*|gtid_(domain_id|strict_mode)|log_basename|log_bin_compress|binlog_commit_wait_.*|provider_.*"
            + "|innodb_((data|log)_file_(buffering|write_through)|compression_(algorithm|default)"
            + "|encrypt_(log|tables)|snapshot_isolation))$"
    )]
    private static partial Regex OnlyMariaDb();

    [GeneratedRegex(
        "^(gtid_mode|enforce_gtid_consistency|default_authentication_plugin|log_error_verbosity|super_read_only"
            + "|binlog_group_commit_sync_.*|group_replication_.*|(master|relay_log)_info_repository"
            + "|rocksdb_(no_create_column_family|write_policy|use_default_sk_cf)|"
            + NewIn8
            + ")$"
    )]
    private static partial Regex OnlyMySql();

    [GeneratedRegex("^(" + NewIn8 + ")$")]
    private static partial Regex NewInMySql8();

    [GeneratedRegex("^(query_cache_.*|innodb_(file_format|large_prefix|undo_logs|support_xa)|tx_isolation|tokudb_.*)$")]
    private static partial Regex GoneFromMySql8();
}
