namespace IndexSim.Cli.Output;

internal enum OutputFormat
{
    Table,
    Json,
    Csv,
    Markdown,
    Html,
}
