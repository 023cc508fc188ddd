namespace IndexSim.Cli;

internal enum OutputFormat
{
    Table,
    Json,
    Csv,
    Markdown,
}
