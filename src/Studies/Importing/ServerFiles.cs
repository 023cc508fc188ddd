using IndexSim.Studies.Monitoring.Postgres;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Sorts configuration files into servers. A file belongs to another's server if that one includes it, or if it is a
/// companion, which the server itself writes. Every other file is a server of its own. No file is opened here: only
/// those that the user named are read.
/// </summary>
internal sealed class ServerFiles
{
    private static readonly string[] MainNames = ["my.cnf", "my.ini", "mysql.cnf", "mariadb.cnf", "postgresql.conf"];

    private readonly IReadOnlyList<SourceFile> _files;
    private readonly ImportReport _report;
    private readonly Include[] _includes;
    private readonly ILookup<Include, SourceFile> _included;
    private readonly ILookup<SourceFile, SourceFile> _companions;

    private ServerFiles(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        _files = files;
        _report = report;
        _includes =
        [
            .. files.SelectMany(file => file.Lines().Select(line => Include.In(file, line))).OfType<Include>(),
        ];
        _included = files
            .OrderBy(file => file.Name, StringComparer.Ordinal)
            .SelectMany(IncludesOf, (file, include) => (File: file, Include: include))
            .ToLookup(pair => pair.Include, pair => pair.File);
        _companions = files
            .Where(file => !IsIncluded(file))
            .Select(file => (File: file, Main: MainOf(file)))
            .Where(pair => pair.Main is not null)
            .OrderBy(pair => pair.File.IsListed)
            .ThenBy(pair => pair.File.IsWrittenByServer)
            .ThenBy(pair => pair.File.Name, StringComparer.Ordinal)
            .ToLookup(pair => pair.Main!, pair => pair.File);
    }

    /// <exception cref="InputException">A file is of no known kind, and is not part of a server.</exception>
    public static List<Server> Group(IReadOnlyList<SourceFile> files, ImportReport report) =>
        new ServerFiles(files, report).Servers();

    private static bool IsMainName(SourceFile file) => MainNames.Contains(file.Name, StringComparer.OrdinalIgnoreCase);

    private static int Closeness(SourceFile one, SourceFile other) =>
        one
            .Folder.Split(Path.DirectorySeparatorChar)
            .AsSpan()
            .CommonPrefixLength(other.Folder.Split(Path.DirectorySeparatorChar));

    // A file of comments alone has no kind of its own, so it fits any server.
    private static bool Fits(SourceFile part, SourceFile main) => (part.Kind ?? main.Kind) == main.Kind;

    public static IEnumerable<ConfigLine> LinesOf(SourceFile file) =>
        file switch
        {
            _ when RocksDbLog.Is(file) => RocksDbLog.Lines(file),
            _ when ShowVariables.Is(file) => ShowVariables.Lines(file),
            _ when PostgresSettings.IsIn(file) => PostgresSettings.Lines(file),
            _ when PersistedVariables.Is(file) => PersistedVariables.Lines(file),
            _ => file.Lines(),
        };

    private List<Server> Servers()
    {
        List<Server> servers = [];

        // Files that include each other have no main one, so the second pass starts from the first of them.
        IEnumerable<SourceFile> mains = _files.Where(file =>
            !IsIncluded(file) && !_companions.Any(parts => parts.Contains(file))
        );
        foreach (SourceFile main in mains.Concat(_files))
        {
            if (!servers.Exists(server => server.Files.Contains(main)))
            {
                servers.Add(Assemble(main));
            }
        }

        foreach (IGrouping<ImportKind, Server> rivals in servers.GroupBy(server => server.Kind))
        {
            if (rivals.Count() > 1)
            {
                _report.Notes.Add(
                    $"{string.Join(", ", rivals.Select(server => server.Main.Path))}: Nothing ties these files "
                        + "together, so they are taken to be of different servers, whose engines are compared."
                );
            }
        }

        return servers;
    }

    private Server Assemble(SourceFile main)
    {
        ImportKind kind = ImportKinds.Of(main);
        List<SourceFile> files = [];
        List<ConfigLine> lines = [];
        Read(main, files, lines);
        if (files.Count > 1)
        {
            _report.Notes.Add(
                $"{string.Join(", ", files.Select(file => file.Path))}: These files are taken to be of one server, "
                    + "and make one engine. They are read in this order, and a later value wins."
            );
        }

        return new Server(kind, files, lines);
    }

    private void Read(SourceFile file, List<SourceFile> files, List<ConfigLine> lines)
    {
        if (files.Contains(file))
        {
            return;
        }

        files.Add(file);
        foreach (ConfigLine line in LinesOf(file))
        {
            if (Include.In(file, line) is not { } include)
            {
                lines.Add(line);
                continue;
            }

            if (!_included.Contains(include))
            {
                _report.Notes.Add(
                    $"{line.Origin}: \"{line.Text}\" is not followed. To import its settings, name its files too."
                );
            }

            foreach (SourceFile part in _included[include])
            {
                Read(part, files, lines);
            }
        }

        foreach (SourceFile companion in _companions[file])
        {
            Read(companion, files, lines);
        }
    }

    private bool IsIncluded(SourceFile file) => _included.Any(parts => parts.Contains(file));

    // Two servers may each have a conf.d, so a file goes to the nearest of those that name it.
    private IEnumerable<Include> IncludesOf(SourceFile file)
    {
        if (file.IsWrittenByServer && !_includes.Any(include => !include.IsFolder && include.Names(file)))
        {
            return [];
        }

        Include[] fitting = [.. _includes.Where(include => Fits(file, include.From))];
        Include[] naming = [.. fitting.Where(include => include.Names(file))];
        if (naming.Length > 0)
        {
            int nearest = naming.Max(include => Closeness(file, include.From));
            return naming.Where(include => Closeness(file, include.From) == nearest);
        }

        // The files of an included folder may have been copied to beside the main file.
        bool couldBePart = !IsMainName(file) && Path.GetExtension(file.Name) is ".cnf" or ".conf";
        return fitting
            .Where(include => couldBePart && include.IsFolder && IsMainName(include.From))
            .Where(include => include.From.Folder == file.Folder && !_files.Any(include.Names))
            .TakeLast(1);
    }

    // The file that this one is read after, if it is a companion.
    private SourceFile? MainOf(SourceFile file)
    {
        SourceFile[] others = [.. _files.Where(other => other != file && other.Kind is not null && Fits(file, other))];
        if (file.Kind == ImportKind.RocksDbOptions)
        {
            return EarlierFileOfDatabase(file, [.. others.Where(other => other.Folder == file.Folder)]);
        }

        SourceFile[] mains = [.. others.Where(other => !other.IsWrittenByServer && !IsIncluded(other))];
        if (!file.IsWrittenByServer)
        {
            bool isInDropInFolder = file.Folder.EndsWith(".d", StringComparison.Ordinal);
            return mains.FirstOrDefault(main => isInDropInFolder && main.Folder == Path.GetDirectoryName(file.Folder));
        }

        // Two listings of variables are of two servers, or of one at two times, unless their folders tell them apart.
        if (file.IsListed)
        {
            SourceFile[] beside = [.. mains.Where(main => main.Folder == file.Folder)];
            bool isAlone = !others.Any(other => other.Folder == file.Folder && other.IsListed);
            return isAlone && beside is [var only] ? only : null;
        }

        // Debian keeps postgresql.conf far from the data, so the nearest will do, and then the one named before it.
        int Place(SourceFile one) => _files.TakeWhile(earlier => earlier != one).Count();
        return mains
            .OrderByDescending(main => Closeness(file, main))
            .ThenByDescending(main => Place(main) < Place(file) ? Place(main) : -1)
            .FirstOrDefault();
    }

    // A database's folder has a LOG and its last few OPTIONS files, which are numbered. The LOG is read first, since
    // it has only the options with which the database was opened.
    private static SourceFile? EarlierFileOfDatabase(SourceFile file, SourceFile[] beside)
    {
        if (RocksDbLog.Is(file))
        {
            return null;
        }

        SourceFile[] options = [.. beside.Where(other => !RocksDbLog.Is(other))];
        SourceFile? previous = options
            .Where(other => other.OptionsNumber < file.OptionsNumber)
            .MaxBy(other => other.OptionsNumber);
        bool isOneDatabase = options.Length == 0 || options.Append(file).All(one => one.OptionsNumber is not null);
        return previous ?? (isOneDatabase && beside.Except(options).ToArray() is [var log] ? log : null);
    }
}
