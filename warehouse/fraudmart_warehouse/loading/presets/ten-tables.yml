# The ten-file "Fraud Detection Dataset" on Kaggle. Names, ages and addresses are not declared, as nothing uses them.
advice: >-
  This data's labels were drawn at random, so no honest model beats chance on it. They are undated and it is six
  weeks long: use a workspace with label_maturity_days: 7.

files:
  records: {names: ["transaction_records*"], columns: [TransactionID, Amount, CustomerID]}
  metadata: {names: ["transaction_metadata*"], columns: [TransactionID, Timestamp, MerchantID]}
  indicators: {names: ["fraud_indicators*"], columns: [TransactionID, FraudIndicator]}
  anomalies: {names: ["anomaly_scores*"], columns: [TransactionID, AnomalyScore]}
  suspicions: {names: ["suspicious_activity*"], columns: [CustomerID, SuspiciousFlag]}
  customers: {names: ["customer_data*"], columns: [CustomerID]}
  merchants: {names: ["merchant_data*"], columns: [MerchantID, MerchantName]}

fills:
  - table: transactions
    file: records
    from: records left join metadata using (TransactionID)
    columns:
      transaction_id: TransactionID
      occurred_at: '"Timestamp"'
      customer_id: CustomerID
      merchant_id: MerchantID
      amount: Amount
  - table: labels
    file: indicators
    columns: {transaction_id: TransactionID, outcome: FraudIndicator}
  - table: customers
    file: customers
    columns: {customer_id: CustomerID}
  - table: merchants
    file: merchants
    columns: {merchant_id: MerchantID, name: MerchantName}
  - table: signals
    file: anomalies
    from: anomalies left join metadata using (TransactionID)
    columns: {transaction_id: TransactionID, name: "'anomaly_score'", value: AnomalyScore, known_at: '"Timestamp"'}
  - table: signals
    file: suspicions
    columns: {customer_id: CustomerID, name: "'suspicious_activity'", value: SuspiciousFlag}
