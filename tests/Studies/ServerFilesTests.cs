namespace IndexSim.Tests;

public class ServerFilesTests
{
    private const string Postgres = "shared_buffers = 1MB\nmax_wal_size = 2MB";
    private const string Main = "[mysqld]\ninnodb_buffer_pool_size=1M\ninnodb_io_capacity=1\n";
    private const string Part = "[mysqld]\ninnodb_buffer_pool_size=2M\ninnodb_io_capacity=2";

    [Theory]
    [InlineData("shared_buffers = '3MB'", "CacheSize=3145728 LogSize=2097152")]
    [InlineData("# Nothing is set.", "CacheSize=1048576 LogSize=2097152")]
    public void The_auto_file_wins_wherever_it_is_named(string auto, string settings) =>
        One(("data/postgresql.auto.conf", auto), ("etc/postgresql.conf", Postgres)).HasSettings(settings);

    [Theory]
    [InlineData("!include /etc/mysql/part.cnf", "part.cnf")]
    [InlineData("!includedir /etc/mysql/extra/", "extra/part.cnf")]
    [InlineData("!includedir /etc/mysql/conf.d/", "part.cnf")]
    public void An_included_file_is_read_at_the_line_that_includes_it(string include, string name) =>
        One((name, Part), ("my.cnf", $"{Main}{include}\ninnodb_io_capacity=3"))
            .HasSettings("CacheSize=2097152 CleanerIops=3");

    [Fact]
    public void A_folder_is_read_in_the_order_of_its_names() =>
        One(("my.cnf", "!includedir conf.d"), ("conf.d/9.cnf", Part), ("conf.d/1.cnf", Main), ("conf.d/5.cnf", "#"))
            .HasSettings("CleanerIops=2");

    [Fact]
    public void Files_that_include_each_other_are_read_once() =>
        One(("a.cnf", Main + "!include b.cnf"), ("b.cnf", Part + "\n!include a.cnf")).HasSettings("CleanerIops=2");

    [Fact]
    public void Persisted_variables_win_and_show_that_the_server_is_MySql() =>
        One(
                ("mysqld-auto.cnf", Sim.Json("'Version':1,'mysql_server':{'innodb_io_capacity':{'Value':'7'}}")),
                ("my.cnf", Main)
            )
            .HasSettings("CleanerIops=7 CacheSize=1048576 Binlog=True");

    [Fact]
    public void The_newest_options_of_a_database_win_and_its_log_adds_the_cache() =>
        One(
                ("OPTIONS-000009", "[CFOptions \"default\"]\nmax_write_buffer_number=5"),
                ("LOG", "1 Options.max_write_buffer_number: 3\n  block_cache_options:\n  capacity : 1048576"),
                ("OPTIONS-000007", "[CFOptions \"default\"]\nmax_write_buffer_number=4")
            )
            .HasSettings("Memtables=5 CacheSize=1048576");

    [Fact]
    public void Files_of_different_servers_stay_rivals()
    {
        ImportRun import = ImportRun.Of(
            ("a/my.cnf", "[mysqld]\n!includedir /etc/mysql/conf.d"),
            ("b/my.cnf", "[mysqld]\n!includedir /etc/mysql/conf.d"),
            ("b/conf.d/x.cnf", Part),
            ("a/conf.d/x.cnf", Main),
            ("other.cnf", "[mysqld]\ninnodb_io_capacity=3")
        );
        Assert.Equal(
            [1L, 2L, 3L],
            import.Study.Cases.Select(one => ((Models.BTreeSettings)one.Spec.Engine).Pages.CleanerIops!.Value)
        );
    }

    private static ImportRun One(params (string Name, string Text)[] files)
    {
        ImportRun import = ImportRun.Of(files);
        Assert.Single(import.Study.Cases);
        return import;
    }
}
